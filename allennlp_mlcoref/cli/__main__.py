from allennlp_mlcoref.cli.main import command

command()
