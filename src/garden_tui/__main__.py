from garden_tui.cli import main

main()
