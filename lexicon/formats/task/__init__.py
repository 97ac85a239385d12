"""The JSON files of KSAA-RD and CODWOE, whose layout exports have too."""
