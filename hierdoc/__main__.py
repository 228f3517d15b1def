from hierdoc.cli import main

main()
