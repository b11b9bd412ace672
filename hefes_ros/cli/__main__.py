import sys

from hefes_ros.cli.main import main

sys.exit(main())
