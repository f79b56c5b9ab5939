"""python -m hms_dgl is the `hms` command."""

from hms_dgl.commands.main import main

main()
