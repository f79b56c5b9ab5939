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
}
