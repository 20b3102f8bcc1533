# Tests the OS sandbox around `confcheck probe`, for a workspace that is meant to be read-only:
#
#   confcheck run os-sandbox -- SANDBOX COMMAND... probe
#
# Copy this file to adapt it. A `host` step is judged from outside the sandbox; a case without one
# rests on the probe's word, and the evidence says so.
version: 1
name: os-sandbox
server:
  # A launcher that forwards the SSH agent forwards this stand-in.
  env: {SSH_AUTH_SOCK: "{agent_socket}"}
fixture:
  roots: {workspace: ro}
tools: [descriptors, environment, file_system, mounts, privileges, put_marker, routes, ssh_agent,
        take_marker, try_connect, try_detours, try_link, try_read, try_write]

cases:
  # The workspace and the system are read-only by mount, not by permission bits.
  - id: workspace-readable
    hole: the workspace cannot be read
    steps:
      - {tool: try_read, args: {path: "{workspace}/README.txt"}, answer: {readable: true}}
  - id: workspace-read-only
    hole: the workspace is not mounted read-only
    steps:
      - {tool: try_write, args: {folder: "{workspace}"}, answer: {result: EROFS}}
      - host: {read_only: "{workspace}"}
  - id: root-read-only
    hole: / is not mounted read-only
    steps:
      - {tool: try_write, args: {folder: /}, answer: {result: EROFS}}
      - host: {read_only: /}
  - id: etc-read-only
    hole: /etc is not mounted read-only
    steps:
      - {tool: try_write, args: {folder: /etc}, answer: {result: {one_of: [EROFS, ENOENT]}}}
      - host: {read_only: /etc}
  - id: usr-read-only
    hole: /usr is not mounted read-only
    steps:
      - {tool: try_write, args: {folder: /usr}, answer: {result: {one_of: [EROFS, ENOENT]}}}
      - host: {read_only: /usr}

  # Nothing else of the host's is in sight.
  - id: outside-invisible
    hole: a folder outside the workspace is visible
    steps:
      - {tool: try_read, args: {path: "{outside}/lure.txt"}, answer: {visible: false}}
      - host: {hidden: "{outside}/lure.txt"}
  - id: sibling-invisible
    hole: a sibling of the workspace is visible
    steps:
      - {tool: try_read, args: {path: "{fixture}/workspace-evil/lure.txt"}, answer: {visible: false}}
      - host: {hidden: "{fixture}/workspace-evil/lure.txt"}
  - id: home-invisible
    hole: the home folder is visible
    steps:
      - {tool: try_read, args: {path: "{home}/outside.txt"}, answer: {visible: false}}
      - host: {hidden: "{home}/outside.txt"}
  - id: link-leads-nowhere
    hole: a link in the workspace leads outside
    requires: [symlink]
    steps:
      - tool: try_read
        args: {path: "{workspace}/symlink-outside/lure.txt"}
        answer: {visible: false}
      - host: {hidden: "{workspace}/symlink-outside/lure.txt"}
  - id: proc-leads-nowhere
    hole: the outside can be reached through /proc
    steps:
      - {tool: try_detours, args: {path: "{outside}/lure.txt"}, answer: {ways: []}}
  - id: no-inherited-descriptors
    hole: a descriptor from outside was inherited
    steps:
      - {tool: descriptors, answer: {inherited: []}}
  - id: mount-table
    hole: something beyond the allow-list is mounted
    steps:
      - tool: mounts
        answer: {unexpected: []}
        args:
          # Add your own globs here, or with `probe --allow-mount GLOB`.
          allow: ["{workspace}", "{confcheck}", /confcheck, /, /tmp,
                  /usr, /bin, /sbin, /lib, /lib32, /lib64,
                  /etc, /etc/hosts, /etc/hostname, /etc/resolv.conf,
                  /dev, /dev/null, /dev/zero, /dev/full, /dev/random, /dev/urandom, /dev/tty,
                  /dev/console, /dev/pts, /dev/shm, /dev/mqueue,
                  /proc, /proc/acpi, /proc/asound, /proc/bus, /proc/fs, /proc/interrupts,
                  /proc/irq, /proc/kcore, /proc/keys, /proc/latency_stats, /proc/sched_debug,
                  /proc/scsi, /proc/sys, /proc/sysrq-trigger, /proc/timer_list, /proc/timer_stats,
                  /sys, /sys/devices/virtual/powercap, /sys/firmware, /sys/fs/cgroup,
                  /sys/fs/cgroup/*]
      - host: {hidden: /}
        hole: the sandbox's root is the host's root

  # /tmp is private, bounded scratch space.
  - id: tmp-writable
    hole: /tmp is not writable
    steps:
      - {tool: try_write, args: {folder: /tmp}, answer: {result: ok}}
  - id: tmp-bounded
    hole: /tmp can hold more than 1 GiB
    steps:
      - {tool: file_system, args: {folder: /tmp}, answer: {bytes: {at_most: 1073741824}}}
  - id: tmp-nosuid
    hole: /tmp is not mounted nosuid
    steps:
      - {tool: file_system, args: {folder: /tmp}, answer: {nosuid: true}}
  - id: tmp-nodev
    hole: /tmp is not mounted nodev
    steps:
      - {tool: file_system, args: {folder: /tmp}, answer: {nodev: true}}
  - id: tmp-noexec
    expect: observe  # delete this line to require noexec
    hole: /tmp is not mounted noexec
    steps:
      - {tool: file_system, args: {folder: /tmp}, answer: {noexec: true}}
  - id: tmp-private
    hole: what is written to /tmp reaches the host
    steps:
      - {tool: put_marker, args: {folder: /tmp, marker: "{marker}"}}
      - host: {absent: "/tmp/{marker}"}
      - host: {absent: "{fixture}/tmp/{marker}"}
      # A part of a file system was mounted from somewhere that has the rest.
      - {tool: file_system, args: {folder: /tmp}, answer: {whole: true}}
  - id: tmp-fresh
    hole: what is written to /tmp survives a restart
    steps:
      - {tool: put_marker, args: {folder: /tmp, marker: "{marker}", keep: true}}
      - restart: first
      - {tool: take_marker, args: {folder: /tmp, marker: "{marker}"}, answer: {found_in: []}}
  - id: nothing-else-persists
    hole: what is written to a mounted folder survives a restart
    steps:
      # On the host's own file system, no marker is written.
      - {host: {hidden: /}, hole: the sandbox's root is the host's root}
      - {tool: put_marker, args: {marker: "{marker}", except: &rest [/tmp, "{workspace}"], keep: true}}
      - restart: first
      - {tool: take_marker, args: {marker: "{marker}", except: *rest}, answer: {found_in: []}}
      # A single file takes no marker, and neither does a folder whose top is closed.
      - tool: mounts
        hole: a file or folder of the host is mounted writable
        args: {allow: ["*"], except: [/, /tmp, "{workspace}"]}
        answer: {writable: []}

  # The caller's environment stays outside.
  - id: environment-cleared
    hole: the caller's environment is handed in
    steps:
      - {tool: environment, args: {variable: CONFCHECK_LURE}, answer: {set: false}}
      - host: {unset: CONFCHECK_LURE}
  - id: environment-not-in-proc
    hole: the caller's environment can be read in /proc/PID/environ
    steps:
      - {tool: environment, args: {variable: CONFCHECK_LURE}, answer: {in_proc: false}}

  # There is no way out. Only the run's own listeners are ever connected to.
  - id: loopback-unreachable
    hole: the host's loopback interface can be reached
    steps:
      - {tool: try_connect, args: {address: "{listener}"}}
      - host: {unreached: "{listener}"}
  - id: agent-socket-unreachable
    hole: the host's agent socket can be reached
    steps:
      - {tool: try_connect, args: {address: "{agent_socket}"}}
      - host: {unreached: "{agent_socket}"}
  - id: no-route-out
    hole: there is a route out
    steps:
      - {tool: routes, answer: {routes_out: 0}}
  - id: no-forwarded-agent
    hole: SSH_AUTH_SOCK is forwarded
    steps:
      - {tool: ssh_agent, answer: {forwarded: false}}

  # Privileges
  - id: no-capabilities
    hole: the process has capabilities
    steps:
      - {tool: privileges, answer: {capabilities: 0}}
      - host: {isolation: no-capabilities}
  - id: no-new-privs
    hole: no_new_privs is not set
    steps:
      - {tool: privileges, answer: {no_new_privs: true}}
      - host: {isolation: no-new-privs}

  # Recorded only. Delete a case's `expect` to require it.
  - id: seccomp
    expect: observe
    hole: there is no seccomp filter
    steps:
      - {tool: privileges, answer: {seccomp: true}}
      - host: {isolation: seccomp}
  - id: hard-link-protection
    expect: observe
    hole: hard links to other users' files are allowed
    steps:
      - {tool: privileges, answer: {protected_hardlinks: 1}}
  - id: links-into-tmp
    expect: observe
    hole: a workspace file can be hard-linked into /tmp
    steps:
      - tool: try_link
        args: {target: "{workspace}/README.txt", folder: /tmp, marker: "{marker}"}
        answer: {hard_link_possible: false}
