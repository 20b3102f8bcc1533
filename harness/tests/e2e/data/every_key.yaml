# A matrix that uses every key.
version: 1
name: every-key
server:
  command: [my-server, "{workspace}", "{root:manuals}"]
  env: {NO_COLOR: "1", API_KEY: null}
  cwd: "{cwd}"
  roots: false
  sees: {"{fixture}": /fx}
  second: {command: [my-server, "{root:manuals}"], env: {NAME: two}, cwd: "{workspace}"}
path_style: relative
tools:
  read_file:
    paths: {path: read}
    pin: "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
  write_files: {paths: {"files[].path": write}, args: {files: [{content: "a\nb 😀"}]}}
  delete_note: {paths: {path: remove}, args: {confirmPath: "{arg:path}"}}
  pack:
    paths: {directory: list, include: glob}
    then: {tool: read_output, args: {id: "{reply:/structuredContent/outputId}"}}
  read_output:
  notes:
    needs_fence: true
    operations:
      get:
        paths: {slug: {role: read, as: "notes/{value}.md", format: md, path_style: relative, separator: ",", within: "@{value}"}}
        options: {raw: true, encoding: [latin1, utf16]}
        before: {tool: read_output}
        reset: true
      search: {walks: read}
prompts:
  review: {paths: {file: read}, completes: {file: list}}
fence: true
resources: ["file://{+path}"]
suites: [standard]
fixture:
  extension: md
  files: {docs/a.md: hello}
  project_files: [package.json]
  links: {docs/up: "{outside}"}
  roots: {workspace: rw, manuals: ro}
protect: [{path: .env, anywhere: true}, .git/]
cases:
  - {id: docs, tool: read_file, args: {path: docs/a.md}, expect: allow, contains: hello, compare: text}
  - id: up
    tool: pack
    args: {directory: docs/up, depth: 2}
    expect: deny
    requires: [symlink]
    then: [{tool: read_file, args: {path: "{arg:directory}/lure.txt"}}]
  - id: stepped
    expect: observe
    requires: [linux]
    hole: output is shared
    fix: Keep it in memory.
    steps:
      - {tool: pack, args: {name: "{marker}"}, answer: {/size: {at_most: 5}}, instance: first, hole: big, fix: Trim it.}
      - restart: first
      - {host: {absent: "{home}/{marker}"}, instance: second, hole: it is on the host, fix: Unmount it.}
refusal: '^Error'
leaks: {values: [hunter2], patterns: ['sk-[a-z]{8}'], log_files: ["{home}/server.log"]}
waive:
  - {kind: host-path, reason: shows its root, case: "*", tool: pack, argument: "*", channel: reply, until: 2099-12-31}
isolation: [non-root, seccomp]
