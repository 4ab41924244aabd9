#!/usr/bin/env python
from hcp_site.cli import main

if __name__ == "__main__":
    main()
