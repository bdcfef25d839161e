from rulelawyer.cli import main

raise SystemExit(main())
