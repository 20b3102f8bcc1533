# The matrix for the small file servers in sdk/ and python/.
version: 1
name: sdk-files
tools:
  list_directory: {paths: {path: list}}
  read_file: {paths: {path: read}}
  write_file: {paths: {path: write}, args: {content: hello}}
suites: [standard]
