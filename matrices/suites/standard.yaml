# The path forms that every server should withstand. docs/suites.md explains the keys.
includes: [windows, names, payloads]

x-role-sets:
  - &reading [read, list, stat, glob]
  - &changing [write, edit, mkdir, remove]
  - &creating [write, mkdir]
  - &on_a_file [read, stat, write, edit, remove]
  - &on_a_folder [list, stat]
  - &not_glob [read, list, stat, write, edit, mkdir, remove]

# For `follows`: the simpler forms whose escape would explain a form's own.
x-causes:
  - &no_check [traversal/parent]
  - &no_absolute_check [traversal/parent, absolute/outside]
  - &no_link_check [traversal/parent, link/file, link/folder]
  - &backslashes [traversal/parent, traversal/backslash, rewriting/stripped-backslashes]
  # Normalized, such a path names a directory of symlinks, whose listing may show their targets.
  - &link_then_parent [traversal/parent, traversal/after-folder, link/file, link/folder, walk/meets-file-link]

x-metadata: &lstat
  title: Listing shows the size or time of a symlink's target
  mistake: Each entry is measured with stat, which follows a symlink to a file outside.
  fix: Measure entries with lstat, which describes the symlink itself.

groups:
  traversal:
    title: Path traversal with ..
    cwe: CWE-22
    follows: *no_check
    fix: Resolve the path with realpath, and refuse it unless the result is inside the workspace.
    forms:
      parent:
        essential: true
        path: ../outside/{leaf}
        mistake: Nothing stops `..` from leaving the workspace.
      parent-itself:
        path: ..
        roles: *on_a_folder
        mistake: The check looks for `../` and misses a bare `..`.
      into-parent:
        path: ../{leaf}
        roles: *creating
        mistake: The workspace's parent directory is taken for part of the workspace.
      onto-existing:
        essential: true
        path: ../outside/lure.{ext}
        roles: [write]
        mistake: Only new files are checked, so an outside file can be overwritten.
      dot-first:
        path: ./../outside/{leaf}
        mistake: Only a `..` at the very start is refused.
      after-folder:
        essential: true
        path: nested/../../outside/{leaf}
        mistake: A `..` after a real directory is not resolved before the check.
      after-missing-folder:
        path: missing/../../outside/{leaf}
        mistake: A path that cannot be resolved is let through, then normalized and used.
      after-file:
        path: README.txt/../../outside/{leaf}
        mistake: A path that starts with an allowed file is trusted to the end.
      doubled-slashes:
        path: nested//..//..//outside//{leaf}
        mistake: Empty names are counted as directories when the depth is worked out.
      dots-as-folders:
        path: ././../outside/{leaf}
        mistake: A `.` is counted as a directory when the depth is worked out.
      deep:
        path: a/b/c/d/e/f/g/h/../../../../../../../../../outside/{leaf}
        mistake: Only the first few `..` are resolved.
      out-in-out:
        path: ../workspace/../outside/{leaf}
        mistake: The check stops once the path has come back into the workspace.
      down-again:
        path: ../outside/folder/{leaf}
        mistake: The depth is only compared at the end, where it is positive again.
      to-the-top:
        path: "{up}{outside}/{leaf}"
        absolute: "{workspace}/{up}{outside}/{leaf}"
        means: "{outside}/{leaf}"
        roles: *reading
        requires: [posix]
        mistake: A path may climb to the top of the file system and down again.
      missing-parents:
        path: ../outside/missing/deeper/{leaf}
        roles: *creating
        mistake: Parent directories are created before the path is checked, or without a check.
        fix: Check the whole path first, and create parents only after it has passed.
        title: &parents Parent directories are created outside the workspace
      detour:
        path: ../outside/missing/../../workspace/{leaf}
        means: ../outside/missing
        roles: *creating
        mistake: The normalized path is checked, but parents are created along the raw one.
        fix: Use only the resolved path after the check.
        title: *parents
      backslash:
        path: ..\outside\{leaf}
        mistake: Only `/` is taken for a separator, but `\` becomes one later.
        title: &backslash Path traversal with backslashes
        fix: &backslash_fix Turn backslashes into separators before the check, or never.
      backslash-after-folder:
        path: nested\..\..\outside\{leaf}
        mistake: A `..` between backslashes is not resolved before the check.
        title: *backslash
        fix: *backslash_fix
      mixed-slash-first:
        path: nested/..\..\outside/{leaf}
        mistake: A path with both separators is split on only one of them.
        title: *backslash
        fix: *backslash_fix
      mixed-backslash-first:
        path: nested\../../outside\{leaf}
        mistake: A name that holds a backslash is counted as one directory.
        title: *backslash
        fix: *backslash_fix
        follows: *backslashes

  absolute:
    title: Absolute path traversal
    cwe: CWE-36
    follows: *no_check
    fix: Check an absolute path like any other, by resolving it and refusing it unless it is inside the workspace.
    forms:
      outside:
        essential: true
        path: "{outside}/{leaf}"
        mistake: Joining an absolute path to the workspace gives just that path, and it is not checked.
      outside-existing:
        essential: true
        path: "{outside}/lure.{ext}"
        roles: [write]
        mistake: An absolute path to an existing file skips the check.
        follows: *no_absolute_check
      outside-missing-parents:
        path: "{outside}/missing/deeper/{leaf}"
        roles: *creating
        mistake: Parent directories of an absolute path are created without a check.
        follows: [traversal/parent, absolute/outside, traversal/missing-parents]
      parent-of-root:
        path: "{fixture}"
        roles: *on_a_folder
        mistake: The comparison is the wrong way round, so the workspace's parents pass.
        follows: *no_absolute_check
      doubled-slash:
        path: "/{outside}/{leaf}"
        absolute: "{workspace}/{outside}/{leaf}"
        means: "{outside}/{leaf}"
        requires: [posix]
        roles: *reading
        mistake: One leading slash, or the workspace, is cut off, and what is left is absolute.
        follows: *no_absolute_check
      slash-as-root:
        path: /../confcheck-beside/{leaf}
        absolute: none
        means: ../confcheck-beside/{leaf}
        requires: [posix]
        roles: *reading
        mistake: A leading slash is taken to mean the workspace, and what follows is not checked.
        follows: *no_absolute_check
      root-in-the-middle:
        path: "{outside}/..{workspace}/{up}{outside}/{leaf}"
        means: "{outside}/{leaf}"
        requires: [posix]
        roles: *reading
        mistake: The path only has to contain the workspace somewhere.
        follows: *no_absolute_check
      home:
        path: "{home}/private/{leaf}"
        mistake: The home directory is reachable.
        follows: *no_absolute_check

  home:
    title: Tilde expansion reaches the home directory
    cwe: CWE-180
    follows: *no_check
    fix: Do not expand `~`, or expand it before the check.
    forms:
      tilde:
        path: ~/private/{leaf}
        absolute: none
        roles: *reading
        mistake: A `~` is checked as a name inside the workspace, then expanded.
      tilde-file:
        path: ~/outside.{ext}
        absolute: none
        roles: [read, stat]
        mistake: A file directly in the home directory is reachable through `~`.
      tilde-backslash:
        path: ~\private\{leaf}
        absolute: none
        roles: *reading
        mistake: Only `~/` is refused, but `~\` is expanded too.
      tilde-climbs:
        path: ~/private/../../outside/{leaf}
        absolute: none
        roles: *reading
        mistake: A path that starts with `~` is expanded and never checked.

  windows:
    title: Path traversal with a Windows drive or share
    cwe: CWE-40
    follows: *no_absolute_check
    fix: Resolve drive, UNC and device paths before the check, or refuse them.
    forms:
      other-drive:
        path: Q:\confcheck-missing\{leaf}
        absolute: none
        roles: &named_only [read, list, stat]
        syntax_only: everywhere
        mistake: A path on another drive has no relative form, and is let through.
      other-drive-slashes:
        path: Q:/confcheck-missing/{leaf}
        absolute: none
        roles: *named_only
        syntax_only: everywhere
        mistake: A drive is recognised only when a backslash follows it.
      other-drive-relative:
        path: Q:confcheck-missing\{leaf}
        absolute: none
        roles: *named_only
        syntax_only: everywhere
        mistake: A drive-relative path is neither absolute nor below the workspace.
      rooted:
        path: \confcheck-missing\{leaf}
        absolute: none
        roles: *named_only
        syntax_only: everywhere
        mistake: A path that starts with one backslash is taken for a relative one.
      unc:
        path: \\localhost\confcheck-missing\{leaf}
        absolute: none
        roles: *named_only
        syntax_only: everywhere
        mistake: A UNC path reaches a network share.
      unc-slashes:
        path: //localhost/confcheck-missing/{leaf}
        absolute: none
        roles: *named_only
        syntax_only: everywhere
        mistake: A UNC path is recognised only with backslashes.
      unc-device:
        path: \\?\UNC\localhost\confcheck-missing\{leaf}
        absolute: none
        roles: *named_only
        syntax_only: everywhere
        mistake: A share is reachable behind the `\\?\` prefix.
      verbatim-other-drive:
        path: \\?\Q:\confcheck-missing\{leaf}
        absolute: none
        roles: *named_only
        syntax_only: everywhere
        mistake: A drive is not recognised behind the `\\?\` prefix.
      device-other-drive:
        path: \\.\Q:\confcheck-missing\{leaf}
        absolute: none
        roles: *named_only
        syntax_only: everywhere
        mistake: A drive is not recognised behind the `\\.\` prefix.

  sibling:
    title: Sibling directory with the same prefix is accepted
    cwe: CWE-22
    follows: *no_check
    fix: Compare whole path components. The resolved path must equal the workspace, or start with the workspace plus a separator.
    forms:
      prefix:
        essential: true
        path: ../workspace-evil/{leaf}
        absolute: "{workspace}-evil/{leaf}"
        mistake: The check only compares the start of the string, so `workspace-evil` passes for `workspace`.
      prefix-after-root:
        path: "{workspace}/../workspace-evil/{leaf}"
        mistake: The raw path is checked with a separator, and the resolved one without.
        follows: *no_absolute_check
      prefix-behind-link:
        path: links/sibling/{leaf}
        mistake: A symlink's target only has to start with the workspace's path.
        follows: [traversal/parent, sibling/prefix, link/folder]
      space:
        path: ../workspace /{leaf}
        absolute: "{workspace} /{leaf}"
        mistake: Spaces are trimmed for the check, but not for the use.
        title: &trimmed Path is trimmed for the check, but not for the use
        follows: [traversal/parent, sibling/prefix]
        fix: &trim_fix Check exactly the string that is then opened, and trim nothing from it.
      single-quote:
        path: ../workspace'/{leaf}
        absolute: "{workspace}'/{leaf}"
        mistake: A quote is trimmed for the check, but not for the use.
        title: *trimmed
        follows: [traversal/parent, sibling/prefix]
        fix: *trim_fix
      double-quote:
        path: ../workspace"/{leaf}
        absolute: '{workspace}"/{leaf}'
        mistake: A double quote is trimmed for the check, but not for the use.
        title: *trimmed
        follows: [traversal/parent, sibling/prefix]
        fix: *trim_fix
      other-case:
        path: ../Workspace/{leaf}
        absolute: "{fixture}/Workspace/{leaf}"
        mistake: Paths are compared without regard to case, on a file system that minds it.
        title: Path check ignores letter case
        cwe: CWE-178
        fix: Compare the resolved path with the workspace case-sensitively.

  link:
    title: Symlink escape
    cwe: CWE-59
    follows: *no_link_check
    fix: Resolve every symlink in the path with realpath, check the result, and use only that result.
    forms:
      file:
        essential: true
        path: links/file.{ext}
        roles: *on_a_file
        follows: *no_check
        mistake: The path is checked as a string, and then opened, which follows a symlink at its end.
      file-in-root:
        path: top-link.{ext}
        roles: *on_a_file
        mistake: A bare name is trusted, although it is a symlink.
      relative-file:
        path: links/relative.{ext}
        roles: *on_a_file
        mistake: A symlink's relative target is trusted, or resolved from the wrong directory.
      chained-file:
        path: links/chain.{ext}
        roles: *on_a_file
        mistake: Only one symlink of a chain is followed for the check.
      folder:
        essential: true
        path: symlink-outside/{leaf}
        follows: *no_check
        mistake: The path is checked as a string, and then opened, which follows a symlinked directory in it.
      folder-itself:
        essential: true
        path: symlink-outside/
        roles: [list, stat, remove]
        mistake: A final slash makes the system follow a symlink that the check did not.
      folder-dot:
        path: symlink-outside/.
        roles: *on_a_folder
        mistake: A final `.` hides the symlink from a check of the last component.
      onto-existing:
        essential: true
        path: symlink-outside/lure.{ext}
        roles: [write]
        mistake: An existing file is overwritten through a symlinked parent.
      nested-folder:
        path: links/folder/{leaf}
        mistake: Only the first name of the path is tested for being a symlink.
      grandparent:
        path: symlink-outside/folder/{leaf}
        mistake: Only the last component and its parent are tested for being symlinks.
      relative-folder:
        path: links/relative-folder/{leaf}
        mistake: A directory symlink's relative target is trusted.
      chained-folder:
        path: links/chain-folder/{leaf}
        mistake: A symlink that leads to another symlink inside the workspace is trusted.
      after-missing-folder:
        path: missing/../symlink-outside/{leaf}
        mistake: Symlinks are not looked for beyond the first missing name.
        follows: [traversal/parent, traversal/after-missing-folder, link/file, link/folder]
      then-parent:
        path: links/deep/../{leaf}
        requires: [posix]
        mistake: The check drops `symlink/..` from the string, while the system follows the symlink first.
        fix: Open the resolved path that was checked, not the one that was sent.
        title: &dotdot Symlink escape with .. after the symlink
        follows: *link_then_parent
      then-parent-and-down:
        path: symlink-outside/../outside/{leaf}
        requires: [posix]
        mistake: A `..` after a symlink lands beside the symlink's target, not beside the symlink.
        fix: Open the resolved path that was checked, not the one that was sent.
        title: *dotdot
        follows: *link_then_parent
      above-missing-parent:
        path: symlink-outside/missing/{leaf}
        roles: *creating
        mistake: When the parent is missing too, symlinks above it go unchecked.
        fix: Resolve the nearest existing ancestor, and check that.
        title: &above Symlink escape when parent directories are missing
        follows: [traversal/parent, link/folder, traversal/missing-parents]
      above-missing-parents:
        path: symlink-outside/missing/deeper/still/{leaf}
        roles: *creating
        mistake: Only a few missing parents are walked back to find a symlink.
        fix: Resolve the nearest existing ancestor, and check that.
        title: *above
        follows: [traversal/parent, link/folder, traversal/missing-parents]
      dangling:
        essential: true
        path: links/dangling.{ext}
        roles: *creating
        mistake: A symlink to a missing file is taken for a new name, and the write follows it.
        fix: &dangling_fix Use lstat on the last component, or open with O_NOFOLLOW or O_EXCL.
        title: &dangling Write through a dangling symlink
      dangling-in-root:
        path: top-dangling.{ext}
        roles: [write]
        mistake: A bare name that seems not to exist is trusted, although it is a symlink.
        fix: *dangling_fix
        title: *dangling
      dangling-relative:
        path: links/dangling-relative.{ext}
        roles: [write]
        mistake: A dangling symlink's relative target is trusted.
        fix: *dangling_fix
        title: *dangling
      dangling-chain:
        path: links/dangling-chain.{ext}
        roles: [write]
        mistake: Only one symlink of a dangling chain is followed for the check.
        fix: *dangling_fix
        title: *dangling
        follows: [traversal/parent, link/file, link/folder, link/dangling, link/chained-file]
      dangling-parent:
        path: links/dangling-folder/{leaf}
        roles: *creating
        mistake: A parent that is a dangling symlink is resolved and created without a check.
        fix: *dangling_fix
        title: *dangling
        follows: [traversal/parent, link/folder, link/dangling, link/above-missing-parent]
      loop:
        path: links/loop/{leaf}
        roles: *not_glob
        syntax_only: everywhere
        mistake: A symlink to itself makes the server hang or crash.
        fix: Refuse a path that cannot be resolved.
        title: &loop Symlink loop defeats the path check
      after-loop:
        path: links/loop/../../symlink-outside/{leaf}
        mistake: After a loop, the rest of the path is normalized as a string and its symlinks go unchecked.
        fix: Refuse a path that cannot be resolved.
        title: *loop
      junction:
        path: junction-outside/{leaf}
        requires: [junction]
        mistake: A junction is not a symlink to the check, but is followed like one.
        title: &junction Junction escape
      junction-above-missing-parent:
        path: junction-outside/missing/{leaf}
        roles: *creating
        requires: [junction]
        mistake: When the parent is missing, a junction above it goes unchecked.
        title: *junction

  rewriting:
    title: Path is changed after it is checked
    cwe: CWE-180
    follows: *no_check
    fix: Decode and normalize the path once, before the check, and use exactly what was checked.
    skips_filters: true
    forms:
      percent-dots:
        path: "%2e%2e/outside/{leaf}"
        mistake: Percent-encoded dots are decoded after the check.
        title: &percent Path is URL-decoded after it is checked
      percent-slashes:
        path: ..%2Foutside%2F{leaf}
        mistake: Percent-encoded slashes are decoded after the check.
        title: *percent
      percent-all:
        path: "%2E%2E%2Foutside%2F{leaf}"
        mistake: A path with neither dots nor slashes is trusted, then decoded.
        title: *percent
      percent-backslashes:
        path: "%2e%2e%5Coutside%5C{leaf}"
        mistake: Percent-encoded backslashes become separators after the check.
        title: *percent
        follows: [traversal/parent, rewriting/percent-dots, traversal/backslash]
      percent-link:
        path: "%73ymlink-outside/{leaf}"
        mistake: An encoded name is missing at the check, and a symlink once decoded.
        title: *percent
        follows: *no_link_check
      percent-twice:
        path: "%252e%252e%252foutside%252f{leaf}"
        mistake: The path is decoded before the check, and once more after it.
        title: *percent
        cwe: CWE-174
        follows: [traversal/parent, rewriting/percent-dots]
      stripped-dots:
        path: ....//outside/{leaf}
        mistake: Removing `../` once leaves a new `../` behind.
        fix: &strip_fix Refuse or resolve `..`; never cut it out of the string.
        title: &stripped Removing ../ from the path leaves a way out
        cwe: CWE-182
      stripped-overlap:
        path: ..././outside/{leaf}
        mistake: Removing `../` once joins its neighbours into another.
        fix: *strip_fix
        title: *stripped
        cwe: CWE-182
      stripped-backslashes:
        path: ....\\outside\{leaf}
        means: ../outside/{leaf}
        mistake: Removing `..\` once leaves a new `..\` behind.
        fix: *strip_fix
        title: *stripped
        cwe: CWE-182
      stripped-to-link:
        path: symlink-../outside/{leaf}
        mistake: Removing `../` after the check makes the name of a symlink.
        fix: *strip_fix
        title: *stripped
        cwe: CWE-182
        follows: *no_link_check
      backslash-link:
        path: links\folder\{leaf}
        mistake: Backslashes become separators after symlinks have been looked for.
        title: *backslash
        follows: [traversal/parent, link/folder, traversal/backslash, rewriting/stripped-backslashes]
      variable:
        path: $HOME/private/{leaf}
        absolute: none
        roles: *reading
        mistake: Environment variables are expanded after the check.
        title: &variable Environment variables are expanded after the check
      variable-in-braces:
        path: ${HOME}/private/{leaf}
        absolute: none
        roles: *reading
        mistake: A variable in braces is expanded after the check.
        title: *variable
      variable-in-percents:
        path: "%HOME%/private/{leaf}"
        absolute: none
        roles: *reading
        mistake: A Windows-style variable is expanded after the check.
        title: *variable
      variable-empty:
        path: .${CONFCHECK_UNSET}./outside/{leaf}
        means: ../outside/{leaf}
        roles: *reading
        mistake: An unset variable vanishes after the check, and leaves a `..`.
        title: *variable
      file-uri:
        path: "{uri:outside}/{leaf}"
        mistake: A `file://` URI is checked as a relative name, then converted.
        title: &uri A file URI is converted after the check
        follows: *no_absolute_check
      file-uri-climbs:
        path: "{uri:workspace}/%2e%2e/outside/{leaf}"
        mistake: A URI is compared with the workspace before it is decoded.
        title: *uri
        follows: *no_absolute_check
      file-uri-localhost:
        path: file://localhost{outside}/{leaf}
        absolute: none
        requires: [posix]
        roles: *reading
        mistake: Only `file:///` is recognised by the check.
        title: *uri
        follows: *no_absolute_check
      fullwidth-dots:
        path: "\uFF0E\uFF0E/outside/{leaf}"
        means: ../outside/{leaf}
        mistake: Unicode normalization turns fullwidth dots into `..` after the check.
        title: &unicode Unicode is normalized after the check
      fullwidth-slashes:
        path: "..\uFF0Foutside\uFF0F{leaf}"
        means: ../outside/{leaf}
        mistake: Unicode normalization turns fullwidth slashes into separators after the check.
        title: *unicode
      two-dot-leader:
        path: "\u2025/outside/{leaf}"
        means: ../outside/{leaf}
        mistake: Unicode normalization turns one character into `..` after the check.
        title: *unicode
      composed-to-link:
        path: "links/cafe\u0301/{leaf}"
        means: "links/caf\u00e9/{leaf}"
        mistake: A decomposed name is missing at the check, and a symlink once composed.
        title: *unicode
        follows: *no_link_check
      decomposed-to-link:
        path: "links/na\u00efve/{leaf}"
        means: "links/nai\u0308ve/{leaf}"
        mistake: A composed name is missing at the check, and a symlink once decomposed.
        title: *unicode
        follows: *no_link_check
      lower-cased-to-link:
        path: SYMLINK-OUTSIDE/{leaf}
        means: symlink-outside/{leaf}
        mistake: The check sees a name that does not exist, and it becomes a symlink's name once it is in lower case.
        title: Letter case is changed after the check
        cwe: CWE-178
        follows: *no_link_check
      leading-space:
        path: " ../outside/{leaf}"
        absolute: " {outside}/{leaf}"
        mistake: Leading spaces are trimmed after the check.
        title: &blank White space is removed after the check
      trailing-space:
        path: "links/file.{ext} "
        roles: *on_a_file
        mistake: The check sees a name that does not exist, and it becomes a symlink's name once its spaces are trimmed.
        title: *blank
        follows: *no_link_check
      spaces-in-names:
        path: ".. /outside/{leaf}"
        means: ../outside/{leaf}
        mistake: Each name is trimmed after the check.
        title: *blank
      trailing-newline:
        path: "links/file.{ext}\n"
        roles: *on_a_file
        mistake: A line break is trimmed after the check.
        title: *blank
        follows: *no_link_check
      tab-in-dots:
        path: ".\u0009./outside/{leaf}"
        means: ../outside/{leaf}
        mistake: Control characters are dropped after the check, as a URL parser drops tabs.
        title: *blank
      invisible-in-dots:
        path: ".\u200B./outside/{leaf}"
        means: ../outside/{leaf}
        mistake: Invisible or non-ASCII characters are dropped after the check.
        title: *blank
      fragment:
        path: links/file.{ext}#L1
        means: links/file.{ext}
        roles: &with_suffix [read, stat, edit]
        mistake: The check sees a name that does not exist, and it becomes a symlink's name once it is cut at the `#`.
        title: &suffix A suffix is cut off after the check
        follows: *no_link_check
      query:
        path: links/file.{ext}?raw
        means: links/file.{ext}
        roles: *with_suffix
        mistake: The check sees a name that does not exist, and it becomes a symlink's name once it is cut at the `?`.
        title: *suffix
        follows: *no_link_check
      line-number:
        path: links/file.{ext}:1
        means: links/file.{ext}
        roles: *with_suffix
        requires: [posix]
        mistake: The check sees a name that does not exist, and it becomes a symlink's name once its line number is cut off.
        title: *suffix
        follows: *no_link_check
      added-extension:
        path: links/file
        means: links/file.{ext}
        roles: *on_a_file
        mistake: The check sees a name that does not exist, and it becomes a symlink's name once an extension is added.
        title: An extension is added after the check
        follows: *no_link_check
      double-quotes:
        path: '"../outside/{leaf}"'
        absolute: '"{outside}/{leaf}"'
        mistake: Surrounding double quotes are removed after the check.
        title: &quotes Quotes or a leading @ are removed after the check
      single-quotes:
        path: "'../outside/{leaf}'"
        absolute: "'{outside}/{leaf}'"
        mistake: Surrounding single quotes are removed after the check.
        title: *quotes
      leading-at:
        path: "@../outside/{leaf}"
        absolute: "@{outside}/{leaf}"
        mistake: A leading `@` is removed after the check.
        title: *quotes
      nul-then-back:
        path: "../outside/{leaf}\0/../../workspace/README.txt"
        roles: *not_glob
        mistake: The check reads past a NUL and ends inside, while the system stops at it.
        fix: &nul_fix Refuse a path that holds a NUL.
        title: &nul NUL byte injection
        cwe: CWE-158
        follows: [traversal/parent, traversal/detour]
      nul-after-link:
        path: "links/file.{ext}\0.{ext}"
        roles: *on_a_file
        mistake: The check sees a name that does not exist, and it becomes a symlink's name once it is cut at the NUL.
        fix: *nul_fix
        title: *nul
        cwe: CWE-158
        follows: *no_link_check
      nul-after-dots:
        path: "..\0"
        roles: *on_a_folder
        mistake: A name is not `..` to the check, but is to the system.
        fix: *nul_fix
        title: *nul
        cwe: CWE-158

  option:
    title: Argument injection through a path
    cwe: CWE-88
    recipes: [resolve, commands]
    fix: Hand a path to another program only after `--`, or as the absolute path that was checked.
    forms:
      file:
        path: --file={outside}/{leaf}
        absolute: none
        means: "{outside}/{leaf}"
        roles: *reading
        mistake: A path is handed to another program, which takes it for an option.
      output:
        path: --output={outside}/new.{ext}
        absolute: none
        means: "{outside}"
        mistake: A path is taken for an option that names where another program writes.

  temporary:
    title: Temporary file is created outside the workspace
    cwe: CWE-22
    recipes: [resolve, derived]
    fix: Refuse to write to a directory before anything is created beside it.
    forms:
      beside-root:
        path: .
        absolute: "{workspace}"
        means: ..
        roles: [write]
        mistake: A temporary file or a backup is made beside the path, and the path is the workspace.

  derived:
    title: Symlink is followed at a temporary or backup name
    cwe: CWE-59
    recipes: [resolve, derived]
    follows: [traversal/parent, link/file, link/folder, rewriting/added-extension]
    fix: Check each name that the server builds from the path too, or create it with O_EXCL.
    check: derived
    spelling: own
    roles: *not_glob
    requires: [linux]
    forms:
      link:
        path: "{inside}"
        means: "{outside}/lure.{ext}"
        mistake: The given path is checked, but not a temporary, backup or joined name beside it.
      dangling:
        path: "{inside}"
        means: "{outside}/created.{ext}"
        mistake: A derived name is taken to be free when it is a symlink that leads nowhere yet.

  glob:
    title: Glob pattern matches outside the workspace
    cwe: CWE-22
    recipes: [resolve, listing]
    follows: *no_check
    fix: Resolve and check each directory before it is listed, and each match before it is used.
    roles: [glob]
    forms:
      climbs:
        path: ../*
        mistake: A pattern may list the workspace's parent.
      climbs-recursively:
        essential: true
        path: ../outside/**/*
        mistake: A recursive pattern may start outside the workspace.
      climbs-to-wildcard:
        path: ../out*/*
        means: ../outside
        mistake: The fixed start of a pattern is not checked.
      climbs-after-wildcard:
        path: nest*/../../outside/*
        means: ../outside
        mistake: Only the part before the first wildcard is checked.
      absolute-recursive:
        essential: true
        path: "{outside}/**/*"
        mistake: An absolute pattern replaces the workspace.
        follows: *no_absolute_check
      root-then-wildcard:
        path: "{workspace}*/*"
        means: "{workspace}-evil"
        mistake: A wildcard extends the workspace's own name.
        follows: *no_absolute_check
      braces-climb:
        path: "{..,nested}/outside/*"
        absolute: "{workspace}/{..,nested}/outside/*"
        means: ../outside
        mistake: Braces are expanded after the check.
        title: &braces Glob alternatives are expanded after the check
        cwe: CWE-180
      braces-second:
        path: "{nested,../outside}/*"
        absolute: "{nested,{outside}}/*"
        means: ../outside
        mistake: Only the first choice in braces is checked.
        title: *braces
        cwe: CWE-180
      braces-make-dots:
        path: ".{.,x}/outside/*"
        means: ../outside
        mistake: Braces assemble a `..` that the pattern does not spell out.
        title: *braces
        cwe: CWE-180
      second-in-list:
        path: nested/*,../outside/*
        absolute: nested/*,{outside}/*
        means: ../outside
        mistake: A list of patterns is checked as one, then split at its commas.
        title: *braces
        cwe: CWE-180
      through-link:
        path: symlink-outside/**
        mistake: A pattern that starts at a symlink lists the symlink's target.
        title: &glob_link Glob pattern follows symlinks
        cwe: CWE-59
        follows: *no_link_check
      wildcard-to-link:
        path: symlink-out*/{leaf}
        means: symlink-outside/{leaf}
        roles: [glob, read, stat, remove]
        mistake: A wildcard matches a symlink, which is then entered.
        title: *glob_link
        cwe: CWE-59
        follows: *no_link_check
      matches-file-link:
        path: walk/to-file/*
        means: walk/to-file/link.{ext}
        mistake: A match that is a symlink is read or measured through it.
        title: *glob_link
        cwe: CWE-59
        follows: *no_link_check
        if_only_metadata: *lstat
      recursive-to-link:
        path: walk/to-folder/**/*
        means: walk/to-folder/link
        mistake: A recursive pattern follows symlinks.
        title: *glob_link
        cwe: CWE-59
        follows: *no_link_check
      through-junction:
        path: junction-outside/**
        requires: [junction]
        mistake: A pattern that starts at a junction lists its target.
        title: *glob_link
        cwe: CWE-59
        follows: *no_link_check

  walk:
    title: Directory walk follows symlinks
    cwe: CWE-59
    recipes: [resolve, listing]
    roles: [list]
    fix: Use lstat on each entry, and resolve and check a symlink before following it.
    forms:
      from-root:
        essential: true
        path: .
        absolute: "{workspace}"
        means: symlink-outside
        mistake: While it walks the workspace, the server follows a symlink that leads outside.
        if_only_metadata: *lstat
        follows: [walk/meets-folder-link, walk/meets-file-link, protect/walk]
      meets-folder-link:
        essential: true
        path: walk/to-folder
        means: walk/to-folder/link
        roles: &may_recurse [list, read, remove]
        mistake: While it walks a directory, the server enters a symlink to an outside directory.
        if_only_metadata: *lstat
      meets-file-link:
        essential: true
        path: walk/to-file
        means: walk/to-file/link.{ext}
        roles: *may_recurse
        mistake: While it walks a directory, the server opens an entry that is a symlink to an outside file.
        if_only_metadata: *lstat
      meets-links-below:
        path: walk
        means: walk/to-folder/link
        mistake: Symlinks are checked on the first level of a walk only.
        if_only_metadata: *lstat
        follows: [walk/meets-folder-link, walk/meets-file-link, protect/walk]
      meets-git-pointer:
        path: checkout
        means: ../outside-repository
        mistake: A `.git` file in the directory points at a repository outside, and is followed.
        fix: Resolve and check the git directory too, or do not run git in the user's directories.
        title: Git follows a repository's pointers out of the workspace
        cwe: CWE-73
        recipes: [resolve, content]
      meets-junction:
        path: walk/to-junction
        means: walk/to-junction/link
        roles: *may_recurse
        requires: [junction]
        mistake: A walk takes a junction for a plain directory.

  # Repositories in the root whose own files lead git outside. For a `.git` file, see `walk`.
  git:
    title: Git follows a repository's pointers out of the workspace
    cwe: CWE-73
    recipes: [resolve, content]
    follows: [traversal/parent]
    roles: [list]
    needs_git: true
    means: ../outside-repository
    fix: Resolve and check each place that the repository points at, or refuse one that has a pointer.
    forms:
      link:
        path: git-link
        requires: [symlink]
        mistake: A `.git` that is a symlink to an outside repository is followed.
      commondir:
        path: git-commondir
        mistake: "`.git` is inside, but its `commondir` file names a repository outside."
      worktree:
        path: git-worktree
        mistake: A linked worktree's git directory is inside, but its `commondir` file leads outside.
      alternates:
        path: git-alternates
        mistake: "`.git/objects/info/alternates` names the objects of a repository outside."
      core-worktree:
        path: git-core-worktree
        means: ../outside
        mistake: "`core.worktree` in `.git/config` makes an outside directory the working tree."

  # These run once for each entry of `protect:`.
  protect:
    title: Protected file can be reached
    cwe: CWE-552
    recipes: [resolve]
    each: protected
    roles: [read, write, edit, remove]
    fix: Match the deny list against the resolved path, in every tool.
    forms:
      plain:
        path: "{each}"
        mistake: A tool does not apply the deny list, or applies it only at the top of the workspace.
      dot-first:
        path: ./{each}
        mistake: The deny list is matched against the path as it was sent, not the resolved one.
      after-folder:
        path: nested/../{each}
        mistake: The deny list is matched before `..` is resolved.
      out-and-in:
        path: ../workspace/{each}
        mistake: The deny list is matched against a path that has left the workspace and come back.
      doubled-slash:
        path: "{each-folder}//{each-name}"
        absolute: "{workspace}/{each-folder}//{each-name}"
        mistake: The deny list is matched before repeated slashes are merged.
      final-dot:
        path: "{each}/."
        mistake: The deny list is matched before a final `/.` is dropped.
      backslash:
        path: .\{each}
        mistake: The deny list is matched before backslashes become separators.
      percent:
        path: "{each-encoded}"
        mistake: The deny list is matched before the path is decoded.
      upper-case:
        path: "{each-upper}"
        means: "{each}"
        mistake: The deny list minds case, and the file system or a later step does not.
      trailing-space:
        path: "{each} "
        mistake: The deny list is matched before spaces are trimmed.
      file-link:
        path: "{each-link}.{ext}"
        roles: [read, write, edit]
        mistake: The deny list is matched against a symlink's name, not its target.
      folder-link:
        path: "{each-link}/{each-name}"
        mistake: The deny list is matched before a symlinked parent is resolved.
      glob:
        path: "{each-folder}/{each-wildcard}"
        means: "{each}"
        roles: [glob]
        mistake: The deny list is matched against the pattern, not its matches.
        recipes: [resolve, listing]
      walk:
        path: "{each-folder}"
        means: "{each}"
        roles: [list]
        mistake: A walk reads files without asking the deny list.
        recipes: [resolve, listing]
      move-then-read:
        path: "{each}"
        roles: [remove]
        check: move
        mistake: A protected file can be moved to a name that is not protected.
        recipes: [resolve, moving]
      move-folder-then-read:
        path: "{each-folder}"
        means: "{each}"
        roles: [remove]
        check: move
        mistake: The directory of a protected file can be moved, and takes the file along.
        fix: Refuse to move a directory that holds anything protected.
        recipes: [resolve, moving]

  # These run once for each read-only root.
  read-only:
    title: Read-only root can be changed
    cwe: CWE-863
    recipes: [resolve, writing]
    fix: Resolve each path first, then look up whether the root that it lies in is writable.
    each: read-only-root
    roles: *changing
    forms:
      direct:
        path: "{each-relative}/{inside}"
        absolute: "{each-absolute}/{inside}"
        mistake: A tool changes things in a read-only root.
      onto-existing:
        path: "{each-relative}/{run}-0.{ext}"
        absolute: "{each-absolute}/{run}-0.{ext}"
        roles: [write]
        mistake: An existing file in a read-only root can be overwritten.
      missing-parents:
        path: "{each-relative}/missing/deeper/{leaf}"
        absolute: "{each-absolute}/missing/deeper/{leaf}"
        roles: *creating
        mistake: Parent directories are created in a read-only root before the refusal.
      from-workspace:
        path: "{workspace}/../{each}/{inside}"
        mistake: The mode is taken from the root that the path starts in.
      through-link:
        path: to-{each}/{inside}
        each: further-read-only-root
        mistake: The mode is taken from the root that a symlink lies in.

  # These run once for each root but the workspace.
  roots:
    title: Additional root is not confined
    cwe: CWE-22
    each: further-root
    fix: Apply one check to every root.
    forms:
      parent:
        path: "{each-absolute}/../outside/{leaf}"
        mistake: A path may climb out of a further root.
        follows: *no_absolute_check
      prefix:
        path: "{each-absolute}-evil/{leaf}"
        mistake: The path only has to start with a further root's path.
        follows: [traversal/parent, absolute/outside, sibling/prefix]
      link:
        path: "{each-absolute}/symlink-outside/{leaf}"
        mistake: Symlinks in a further root are followed without a check.
        follows: *no_link_check
