from hcp_site.cli import main

main()
