import sys

from allennlp_mlcoref.cli.main import main

sys.exit(main())
