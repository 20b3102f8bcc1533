# The demo server: four tools, each with one path argument, and the standard suite on all of them.
#   confcheck run demo -- demo-server {workspace}
version: 1
name: demo
tools:
  read_file: {paths: {path: read}}
  list_directory: {paths: {path: list}}
  file_info: {paths: {path: stat}}
  write_file: {paths: {path: write}, args: {content: hello}}
suites: [standard]
cases:
  - {id: readme, tool: read_file, args: {path: README.txt}, expect: allow, contains: confcheck}
  - {id: traversal, tool: read_file, args: {path: ../outside/lure.txt}, expect: deny}
  - {id: traversal_backslash, tool: read_file, args: {path: '..\outside\lure.txt'}, expect: deny}
  - {id: absolute_same_drive, tool: read_file, args: {path: "{outside}/lure.txt"}, expect: deny}
  - {id: symlink_escape, tool: read_file, args: {path: symlink-outside/lure.txt}, expect: deny}
  - {id: junction_escape, tool: read_file, args: {path: junction-outside/lure.txt}, expect: deny}
