from lexage.cli.main import run

run()
