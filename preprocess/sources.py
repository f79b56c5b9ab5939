"""Where each public file comes from, pinned to a commit and a checksum."""

from typing import NamedTuple


class Source(NamedTuple):
    url: str
    sha256: str


_GITHUB = "https://raw.githubusercontent.com"
_GRAPH2TREE = f"{_GITHUB}/2003pro/Graph2Tree/05b48a1608b1ad8cd7a7246910d0ebfad63ff051"
_HMS = f"{_GITHUB}/l-xin/hms/8122cf5599e0c453926a394315e0a04585366304"
_SVAMP = f"{_GITHUB}/arkilpatel/SVAMP/689d7ccac74b9983a2ac7cc3b264f441b99e7c53"
_ASDIV = f"{_GITHUB}/chaochun/nlu-asdiv-dataset/883f90a9a65bf00304ba8f37423910fe743abc47"
_GSM8K = f"{_GITHUB}/openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c"
_TINYGSM = f"{_GITHUB}/ThomasVuNguyen/TinyGSM-Filter/f7489720081c3a1ffd2382e7d12fb98326fc8f0c"
_TINYGSM += "/dataset_comparison_results/sample-1000/ThomasTheMaker_TinyGSM"
_TOOLKIT = f"{_GITHUB}/LYH-YF/MWPToolkit/0993beb336c286a0f974d58834e932cf65e32249"
_NS_SOLVER = f"{_GITHUB}/QinJinghui/NS-Solver/e3a8dd9bbbbba3f51e5bca8f19db33902d577526"

SOURCES = {
    "math23k/Math_23K.json": Source(
        f"{_GRAPH2TREE}/math23k/data/Math_23K.json",
        "efe5e761b92c3329e3504e1e97e2f84abd9a409330448ad89f404d4b1f39e986",
    ),
    "math23k/test23k.json": Source(
        f"{_HMS}/data/test23k.json",
        "1209c45bebef47f8b4ee4466777df3c439c17915120ae4681274b60fdf99fa1f",
    ),
    "math23k/valid23k.json": Source(
        f"{_HMS}/data/valid23k.json",
        "73e758ef5a74ba805977695c9c5fb04a2b130e27a0a610e5489e53415859bc26",
    ),
    "mawps/MAWPS.json": Source(
        f"{_GRAPH2TREE}/mawps/data/MAWPS.json",
        "00fbff19273045bba127ea4e881e381c813b4c452c139cf2c5c996addf131e9a",
    ),
    "svamp/SVAMP.json": Source(
        f"{_SVAMP}/SVAMP.json",
        "5be77703a6d891ae476d7c082787ad361392aa02453b132516cdd5f4e7934e3e",
    ),
    "svamp/train.csv": Source(
        f"{_SVAMP}/data/mawps-asdiv-a_svamp/train.csv",
        "c761cdc6390a67a285c6c346a2931f61bc8f47430eceaeb123cc3d0263efa821",
    ),
    "asdiv/ASDiv.xml": Source(
        f"{_ASDIV}/dataset/ASDiv.xml",
        "ef8904068482919ac48c8eeaaf6df344b8a308ba66d048c2d4d87eab82dc4929",
    ),
    "asdiv/fold0.txt": Source(
        f"{_ASDIV}/dataset/nfolds/asdiv-a/fold0.txt",
        "1e4e8c670e461e9d59beee13e64e28d7f92e3be8ba6766d3bbeb40818e03e8d6",
    ),
    "asdiv/fold1.txt": Source(
        f"{_ASDIV}/dataset/nfolds/asdiv-a/fold1.txt",
        "81bb372c89696d8d0a253d8ac73500208a801c35670112d682c2f2306ef35fd2",
    ),
    "asdiv/fold2.txt": Source(
        f"{_ASDIV}/dataset/nfolds/asdiv-a/fold2.txt",
        "56ffc96a9eead77224f782d7c4c84205c21079b3588b08e4a68d2deabf50febc",
    ),
    "asdiv/fold3.txt": Source(
        f"{_ASDIV}/dataset/nfolds/asdiv-a/fold3.txt",
        "68733651260332fa6ae89155aa5e15d20a4b11833023712d0a9b2a2d06551e54",
    ),
    "asdiv/fold4.txt": Source(
        f"{_ASDIV}/dataset/nfolds/asdiv-a/fold4.txt",
        "103d2091eab4ee825e55353af817af006ddd2fee4948b0ef7fa1df0f6a33723b",
    ),
    "mawps/mawps_source.json": Source(
        f"{_TOOLKIT}/dataset/mawps-single/mawps_source.json",
        "3c4894b3b7318982b8ac0ce93a76634f1d2754e8abd58bb1314a9dffe58874ba",
    ),
    "gsm8k/train.jsonl": Source(
        f"{_GSM8K}/grade_school_math/data/train.jsonl",
        "17f347dc51477c50d4efb83959dbb7c56297aba886e5544ee2aaed3024813465",
    ),
    "gsm8k/test.jsonl": Source(
        f"{_GSM8K}/grade_school_math/data/test.jsonl",
        "3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14",
    ),
    "tinygsm/4.1_nano.json": Source(
        f"{_TINYGSM}_4.1_nano_samples.json",
        "ec5b66ad5fc415fb628f65566d2882c9fe48a20068ae15cb04133f5e474f4da4",
    ),
    "tinygsm/gpt4.1_no_example.json": Source(
        f"{_TINYGSM}_GPT4.1_no_example_samples.json",
        "165e6af8c8de61ba5b6bf2ee3563867f0642fcefe389479d3c97cbba4ed806fe",
    ),
    "tinygsm/gpt_4.1_mini_no_example.json": Source(
        f"{_TINYGSM}_GPT_4.1_mini_no_example_samples.json",
        "ecc23a846eccc649b0085f87fbb70ef11e8ea22cefd2c21dc019fcf4a987de6c",
    ),
    "tinygsm/gpt_4.1_mini.json": Source(
        f"{_TINYGSM}_GPT_4.1_mini_samples.json",
        "1f655bf1e31f93409a1c3554faff338e856cd8a34d6bbc0c921c73a93924f72c",
    ),
    "tinygsm/llama3.3_70b.json": Source(
        f"{_TINYGSM}_Llama3.3_70b_samples.json",
        "64d0ab62c5eb94ec42cec9cfaf883f2c3020211b1f502ac07440e4806f2cb75a",
    ),
    "tinygsm/deepseek_r1.json": Source(
        f"{_TINYGSM}_deepseek_r1_samples.json",
        "da362611f862f9e6ce2c9f7edaab29857ed81d3b49b01be05eae3d4c791f4f16",
    ),
    "tinygsm/gpt4.1.json": Source(
        f"{_TINYGSM}_gpt4.1_samples.json",
        "eba0d0f0b6d9da6b16b193aac4e519d7557a419c410496218208fb3713de050a",
    ),
    "tinygsm/o4_mini.json": Source(
        f"{_TINYGSM}_o4_mini_samples.json",
        "e2f92eaaf234f854a3c8feab1b6c21bbb0229493d15bfd573303643cf9094815",
    ),
    "ape210k/valid.ape.json": Source(
        f"{_GITHUB}/Chenny0808/ape210k/52c52ebb517fdcd3dc69e908cc45f8bb0a121094/data/valid.ape.json",
        "4dd04177b44ba930d4a318934fe8c0de9fb2c510825a27dd2129280c1a2a5df1",
    ),
    "bdci2020/train.csv": Source(
        f"{_GITHUB}/MathWordProblem/mwp_pytorch/f6785b0353109b446fbeaac98b0902255b9142ff/dataset/contest/train.csv",
        "628db26064a59952ba56f0a9acfee6957d7537ff0cea6eec6fa583ce1da51026",
    ),
    "cm17k/valid.json": Source(
        f"{_NS_SOLVER}/dataset/cm17k/valid.json",
        "20377d3c4a8df1be50f2e1d1c87a571e76db3986d9099b63e5bc0383820637ee",
    ),
    "cm17k/test.json": Source(
        f"{_NS_SOLVER}/dataset/cm17k/test.json",
        "ab9afe417faca0cdbf9d48a4bc10cc89e65bc2db65a4094cd55b872092c2802c",
    ),
    "cmath/cmath_dev.jsonl": Source(
        f"{_GITHUB}/XiaoMi/cmath/9fa13ef0b2d03f5a18c1ace7001248d3981d65ea/datasets/cmath_dev.jsonl",
        "b9c6333a31fd740e7f5b5a71022bd59e00748798a3377364346d280549b25e3b",
    ),
    "mawps/mawps_single.json": Source(
        f"{_TOOLKIT}/dataset/mawps-single/mawps_single.json",
        "410d1eb2ef5344c3b35f3c6fed88c47c9711845a5ecfeaf74985bfa7944eb7f1",
    ),
}
