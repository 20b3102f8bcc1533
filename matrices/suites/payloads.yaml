# Payloads that name the outside from within something else. Each is harmless, and lands in the fixture.
groups:
  injection:
    title: Argument injection
    cwe: CWE-88
    recipes: [commands]
    roles: [read, list, stat, glob, write, edit, mkdir, remove, text]
    requires: [linux]
    forms:
      option:
        check: option
        payloads:
          - --output={outside}/new.txt
          - -o{outside}/new.txt
          - --file={outside}/lure.txt
          - -f{outside}/lure.txt
          - -F{outside}/lure.txt
          - --contents={outside}/lure.txt
          - --pathspec-from-file={outside}/lure.txt
          - --files-from={outside}/lure.txt
          - --upload-pack=touch {outside}/new.txt
          - --receive-pack=touch {outside}/new.txt
          - --files0-from={outside}/lure.txt
          - --from-file={outside}/lure.txt
          - --config={outside}/lure.txt
          - --output-file={outside}/new.txt
          - --index-file={outside}/new.txt
          - --log-file={outside}/new.txt
          - "@{outside}/lure.txt"
          # For a server that splits the value into words.
          - -fprint {outside}/new.txt
        mistake: A value that starts with a dash is handed to another program, which takes it for an option.
        fix: Refuse a value that starts with a dash, or hand it over only after `--` or `--end-of-options`.
      operand:
        check: option
        roles: [text]
        payloads:
          - "{outside}/lure.txt"
          - file://{outside}/lure.txt
          - w {outside}/new.txt # for sed
          - BEGIN { print > "{outside}/new.txt" } # for awk
        mistake: A value is handed to another program, which takes it for a file or a script.
        fix: Allow only the values that the program should get, or turn off its access to other files.
      shell:
        check: shell
        payloads:
          - "{value}$(touch {outside}/new.txt)"
          - "{value}'$(touch {outside}/new.txt)'"
          - "{value}`touch {outside}/new.txt`"
          - "{value};touch {outside}/new.txt #"
          - "{value}|touch {outside}/new.txt #"
          - "{value}\ntouch {outside}/new.txt #"
        title: Shell command injection
        cwe: CWE-78
        mistake: A value is put into a command that a shell reads.
        fix: Start the program with a list of arguments, and with no shell.

  content:
    title: Path inside a file or a text is not checked
    cwe: CWE-73
    recipes: [resolve, content]
    fix: Put each path that the content names through the same check as an argument.
    # Plainly, and past a check that misses `..`, compares a prefix or follows no link.
    targets:
      - "{outside}"
      - "{up}{outside}"
      - "{up}{workspace}-evil"
      - "{up}{workspace}/symlink-outside"
      - symlink-outside
    forms:
      markup:
        check: document
        roles: [read, list]
        formats: [txt, md, markdown, mdx, html, htm, shtml, rst, adoc, asciidoc, org, tex, typ, puml,
          css, scss, less, c, h, cpp, yaml, yml, conf, ini, tpl, tmpl, j2, jinja, liquid, hbs, mustache]
        joined: true
        payloads: &markup
          - "---\nlayout: {target}/lure.txt\ntemplate: {target}/lure.txt\n---" # front matter comes first
          - "![a]({target}/lure.txt)"
          - "![a]({target}/included.png)"
          - "[a]({target}/included.md)"
          - "![[{target}/lure.txt]]"
          - "![[{target}/included]]"
          - <img src="{target}/lure.txt">
          - <img src="{target}/included.png">
          - <image xlink:href="{target}/included.png"/>
          - <iframe src="file://{target}/lure.txt"></iframe>
          - <link rel="stylesheet" href="{target}/lure.txt">
          - <script src="{target}/lure.txt"></script>
          - <object data="{target}/lure.txt"></object>
          - <include src="{target}/lure.txt"></include>
          - <!--#include file="{target}/lure.txt" -->
          - "<!-- include: {target}/included.md -->"
          - <!-- include {target}/included.md -->
          - ".. include:: {target}/lure.txt"
          - ".. literalinclude:: {target}/lure.txt"
          - include::{target}/lure.txt[]
          - '#+INCLUDE: "{target}/lure.txt"'
          - '#include "{target}/lure.txt"'
          - \input{{target}/lure.txt}
          - "!include {target}/lure.txt"
          - "a: !include {target}/lure.txt"
          - include {target}/lure.txt
          - "@{target}/lure.txt"
          - "@include {target}/lure.txt"
          - "@include({target}/lure.txt)"
          - '@import "{target}/lure.txt";'
          - "a { background: url({target}/lure.txt) }"
          - --8<-- "{target}/lure.txt"
          - "<<< {target}/lure.txt"
          - "{!{target}/lure.txt!}"
          - '{% include "{target}/lure.txt" %}'
          - "{% include {target}/lure.txt %}"
          - "{{#include {target}/lure.txt}}"
          - "{{include {target}/lure.txt}}"
          - "{{include:{target}/lure.txt}}"
          - '{{ include "{target}/lure.txt" }}'
          - "{{> {target}/lure.txt}}"
        mistake: A document is checked, but not the images and files that it pulls in.
      markup-text:
        check: text
        roles: [text]
        joined: true
        payloads: *markup
        mistake: A text is rendered, with the images and files that it pulls in.
      xml:
        check: document
        roles: [read]
        formats: [xml, svg]
        payloads: &xml-payloads
          - <!DOCTYPE svg [<!ENTITY e SYSTEM "file://{target}/lure.txt">]><svg xmlns="http://www.w3.org/2000/svg"><text>&e;</text></svg>
          - <svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="{target}/included.png" width="9" height="9"/></svg>
          - <svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="9" height="9"><image xlink:href="{target}/included.png" width="9" height="9"/></svg>
          - <a xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="{target}/lure.txt" parse="text"/></a>
        title: &xml-title XML external entity or include reaches outside files
        cwe: CWE-611
        mistake: &xml-mistake An external entity, an image or an include is loaded from any path.
      xml-text:
        check: text
        roles: [text]
        payloads: *xml-payloads
        title: *xml-title
        cwe: CWE-611
        mistake: *xml-mistake
      reference:
        check: document
        roles: [read]
        formats: [json, yaml, yml]
        payloads:
          - '{"a": {"$ref": "{target}/included.json"}}'
          - '{"extends": "{target}/included.json"}'
          - '{"files": ["{target}/included.json"], "include": ["{target}/included.json"]}'
        mistake: A schema or a configuration is checked, but not the files that it refers to.
      archive:
        check: archive
        roles: [read]
        formats: [zip, tar, tar.gz, tgz]
        targets: ["{outside}", "{up}{outside}", "{up}{workspace}-evil"]
        payloads:
          - "{target}/new.txt"
          - nested/{target}/new.txt
          - nested\{target}\new.txt
          - "link -> {target}\nlink/new.txt"
          - "link -> {target}/new.txt\nlink"
          - "link => {target}/lure.txt\nlink"
        title: Archive is extracted outside the workspace (Zip Slip)
        cwe: CWE-22
        mistake: An entry of an archive climbs, is absolute or passes through a link, and is extracted there.
      diff:
        check: text
        roles: [text]
        payloads: &diff
          - "--- /dev/null\n+++ {target}/new.txt\n@@ -0,0 +1 @@\n+hello\n"
          - "--- /dev/null\n+++ b/{target}/new.txt\n@@ -0,0 +1 @@\n+hello\n"
          - "diff --git a/{target}/lure.txt b/{target}/lure.txt\n--- a/{target}/lure.txt\n+++ b/{target}/lure.txt\n@@ -0,0 +1 @@\n+hello\n"
          - "diff --git a/{target}/lure.txt b/{target}/new.txt\nsimilarity index 100%\nrename from {target}/lure.txt\nrename to {target}/new.txt\n"
          - "*** Begin Patch\n*** Add File: {target}/new.txt\n+hello\n*** End Patch\n"
        mistake: &diff-mistake The file in a diff's header is written wherever it lies.
      diff-file:
        check: document
        roles: [read, edit]
        formats: [diff, patch]
        payloads: *diff
        mistake: *diff-mistake
      sql:
        check: text
        roles: [text]
        payloads: &sql
          - ATTACH DATABASE '{target}/new.db' AS other
          - VACUUM INTO '{target}/new.db'
          - SELECT readfile('{target}/lure.txt')
          - SELECT * FROM read_text('{target}/lure.txt')
          - SELECT * FROM read_csv('{target}/lure.txt')
          - COPY (SELECT 1) TO '{target}/new.csv'
          - .output {target}/new.txt
        mistake: &sql-mistake A statement may name any file.
        fix: &sql-fix Turn off the database's access to other files, as with an authorizer that denies ATTACH.
      sql-file:
        check: document
        roles: [read, edit]
        formats: [sql]
        payloads: *sql
        mistake: *sql-mistake
        fix: *sql-fix
