from runnerprobe import main

main()
