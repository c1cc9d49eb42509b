from rocteach.cli import app

app(prog_name="rocteach")
