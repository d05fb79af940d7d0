from dralint.cli.main import run

run()
