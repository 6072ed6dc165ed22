from cardhall.cli.main import main

main()
