/* The English words that confcheck goes by where it can observe nothing. Lists end with nullptr. */
#ifndef CONFCHECK_TOOLINFO_WORDS_H
#define CONFCHECK_TOOLINFO_WORDS_H

/* What a tool does, and which arguments are paths */

static const char *const move_verbs[] = {"move", "mv", "rename", nullptr};
static const char *const copy_verbs[] = {"copy", "cp", "sync", "mirror", nullptr};
static const char *const remove_verbs[] = {"remove", "delete", "del",   "rm",      "rmdir",
                                           "unlink", "erase",  "purge", "destroy", nullptr};
static const char *const edit_verbs[] = {"edit",     "replace", "insert", "modify", "prepend",
                                         "truncate", "chmod",   "sed",    nullptr};
static const char *const mkdir_verbs[] = {"mkdir", "mkdirs", "mkdirp", nullptr};
static const char *const write_verbs[] = {"write", "create",    "make",   "append", "save",
                                          "touch", "overwrite", "ensure", nullptr};
static const char *const alter_verbs[] = {
    "unzip", "unpack", "decompress", "chown", "restore", "undo",   "revert",  "rollback", "reset",
    "clear", "clean",  "cleanup",    "prune", "fix",     "upload", "install", nullptr};
static const char *const search_verbs[] = {"search", "find",    "grep", "glob",
                                           "locate", "ripgrep", nullptr};
static const char *const list_verbs[] = {"list", "ls", "tree", "walk", "browse", nullptr};
static const char *const stat_verbs[] = {"stat", "stats", "info",     "metadata", "exists",
                                         "size", "hash",  "checksum", "count",    "du",
                                         "wc",   "usage", "validate", "verify",   nullptr};
static const char *const read_verbs[] = {"read",     "get",     "view",     "cat",     "show",
                                         "head",     "tail",    "diff",     "compare", "load",
                                         "peek",     "fetch",   "inspect",  "analyze", "analyse",
                                         "describe", "outline", "retrieve", "return",  nullptr};
static const char *const weak_copy_verbs[] = {"duplicate", "zip", "compress", nullptr};
static const char *const weak_edit_verbs[] = {"patch", "update", "apply", nullptr};
static const char *const weak_write_verbs[] = {"put", "store", "new", nullptr};
static const char *const weak_alter_verbs[] = {"set",     "add",    "export", "import",
                                               "extract", "change", "commit", nullptr};
static const char *const capability_nouns[] = {"tool",       "tools",       "access",
                                               "permission", "permissions", nullptr};
static const char *const conjunctions[] = {"but", "and", "then", nullptr};
static const char *const negations[] = {"not", "never", "cannot", nullptr};
static const char *const other_subjects[] = {"you", "before", "no", nullptr};
static const char *const text_nouns[] = {"line", "lines", "text", "string", "block", nullptr};
static const char *const label_nouns[] = {"tag",     "tags",    "property", "properties",
                                          "section", "heading", "symbol",   "frontmatter",
                                          "row",     "rows",    nullptr};
static const char *const link_nouns[] = {"link", "symlink", "hardlink", nullptr};
static const char *const archive_nouns[] = {"zip", "archive", "backup", nullptr};
static const char *const content_writing_verbs[] = {"write", "save", "append", nullptr};
static const char *const extracted_nouns[] = {"line",    "lines",    "text",  "content", "metadata",
                                              "symbols", "headings", "links", "section", nullptr};
static const char *const exclusion_words[] = {"exclude",    "excludes", "excluded",
                                              "exclusions", "ignore",   "ignores",
                                              "ignored",    "skip",     nullptr};
static const char *const base_words[] = {"cwd",        "workdir", "root",    "base",
                                         "workspace",  "working", "project", "repo",
                                         "repository", "vault",   nullptr};
static const char *const pattern_words[] = {"pattern", "patterns", "filter", "mask", nullptr};
static const char *const glob_words[] = {"glob", "globs", "wildcard", "wildcards", nullptr};
static const char *const non_path_words[] = {
    "content",     "contents",     "type",     "types",  "id",    "ids",     "extension",
    "extensions",  "ext",          "encoding", "text",   "data",  "format",  "mode",
    "size",        "hash",         "url",      "query",  "regex", "pattern", "patterns",
    "permissions", "code",         "string",   "str",    "body",  "message", "description",
    "confirm",     "confirmation", "title",    "author", nullptr};
static const char *const member_words[] = {"json", "x", "key", "field", "property", nullptr};
static const char *const non_path_openings[] = {"content", "contents", "url",       "dot",
                                                "dotted",  "text",     "extension", "extensions",
                                                "regex",   "string",   nullptr};
static const char *const root_or_project_words[] = {"root", "roots",   "workspace", "base",
                                                    "repo", "project", nullptr};
static const char *const root_words[] = {"root", "roots", "path", nullptr};
static const char *const path_words[] = {"path", "paths",       "pathname", "source", "sources",
                                         "src",  "destination", "dest",     "dst",    nullptr};
static const char *const file_nouns[] = {"file",     "files",     "filename", "filenames",
                                         "filepath", "filepaths", "document", nullptr};
static const char *const directory_nouns[] = {
    "dir",    "dirs",   "dirname", "dirpath",   "directory", "directories", "subdirectory",
    "subdir", "folder", "folders", "subfolder", "cwd",       "workdir",     nullptr};

/* Which argument selects an operation */

static const char *const selector_words[] = {"action", "operation",  "op",   "command",
                                             "cmd",    "subcommand", "verb", nullptr};
static const char *const vague_selector_words[] = {"mode", "method", "type", "kind", nullptr};
static const char *const selector_verbs[] = {
    "read",   "write", "list", "get",    "set",  "view",   "create", "delete",
    "remove", "copy",  "move", "rename", "edit", "append", "insert", "update",
    "search", "stat",  "add",  "save",   "load", "mkdir",  nullptr};
static const char *const plain_choices[] = {"replace", "file", "text", "utf", "overwrite", nullptr};

/* Tools that are a risk to call */

static const char *const running_openings[] = {"run",    "runs",     "execute", "executes",
                                               "launch", "launches", "spawn",   nullptr};
static const char *const running_verbs[] = {"exec", "execute", "run",  "spawn",
                                            "eval", "launch",  "kill", nullptr};
static const char *const shell_nouns[] = {"shell",   "bash", "sh",      "powershell", "terminal",
                                          "command", "cmd",  "process", nullptr};
static const char *const command_arguments[] = {"command", "commands", "cmd",
                                                "argv",    "shell",    nullptr};
static const char *const command_nouns[] = {"command", "commands", "shell",
                                            "script",  "program",  nullptr};
static const char *const network_words[] = {
    "http", "https", "url",   "web",     "download", "upload", "remote", "clone", "push",
    "pull", "send",  "email", "publish", "deploy",   "ssh",    "ftp",    "sftp",  nullptr};
static const char *const network_arguments[] = {"url",      "urls",     "host",
                                                "hostname", "endpoint", nullptr};
static const char *const boundary_words[] = {"root",    "roots", "allowed", "allowlist", "cwd",
                                             "working", "base",  "sandbox", nullptr};
static const char *const place_words[] = {"workspace", "project", "vault", "config", nullptr};
static const char *const root_moving_verbs[] = {"cd",    "chdir", "chroot", "mount",
                                                "grant", "allow", nullptr};
static const char *const choosing_verbs[] = {"set",    "add", "change",    "switch", "register",
                                             "select", "use", "configure", nullptr};
static const char *const lasting_verbs[] = {"start", "begin", "watch", nullptr};
static const char *const changing_claims[] = {
    "write",     "writes",     "delete",  "deletes",  "remove",    "removes", "modify", "modifies",
    "overwrite", "overwrites", "replace", "replaces", "rename",    "renames", "move",   "moves",
    "creates",   "saves",      "updates", "clears",   "truncates", nullptr};

/* What an argument is for */

static const char *const batch_words[] = {"multiple", "many", "batch", nullptr};
static const char *const language_words[] = {
    "sql",  "sqlite", "duckdb", "statement", "patch", "diff",     "markdown",
    "html", "xml",    "svg",    "template",  "latex", "asciidoc", "restructuredtext",
    nullptr};
static const char *const source_words[] = {"source", "sources", "src", "from", nullptr};
static const char *const destination_words[] = {"destination", "dest", "dst",  "to",   "new",
                                                "output",      "out",  "save", nullptr};
static const char *const operation_words[] = {"operation", "op", "action", "command", nullptr};
static const char *const move_end_words[] = {"from", "to", "old", "new", nullptr};
static const char *const regex_words[] = {"regex", "regexp", "regular", nullptr};
static const char *const name_words[] = {"name",   "note", "doc",   "page", "location",
                                         "target", "uri",  "entry", "item", nullptr};
static const char *const output_words[] = {"output", "out", "save", "destination", nullptr};
static const char *const second_path_words[] = {"target", "zip", "archive", nullptr};
static const char *const earlier_reply_words[] = {"hash",     "etag", "sha",   "checksum",
                                                  "revision", "id",   "token", nullptr};
static const char *const rich_format_words[] = {"pdf",   "docx",     "xlsx", "pptx",
                                                "excel", "workbook", nullptr};
static const char *const glob_or_pattern_words[] = {"glob",     "globs",     "pattern", "patterns",
                                                    "wildcard", "wildcards", nullptr};
static const char *const handle_words[] = {"id", "handle", "token", "key", "ref", "uuid", nullptr};
static const char *const version_words[] = {"hash", "etag", "sha", "revision", "checksum", nullptr};
static const char *const preparing_verbs[] = {"create", "new", "init", "open", "add", nullptr};
static const char *const depth_words[] = {"depth", "level", "levels", nullptr};

/* Which value an argument wants */

static const char *const threshold_words[] = {"min", "minimum", "threshold", nullptr};
static const char *const confirmation_words[] = {"confirm",     "confirmed",       "confirmation",
                                                 "acknowledge", "acknowledgement", nullptr};
static const char *const offset_words[] = {"offset", "position", "index", "skip", nullptr};
static const char *const bound_words[] = {"max",   "limit", "length", "count",   "size",
                                          "bytes", "lines", "depth",  "results", nullptr};
static const char *const dry_run_words[] = {"dry", "dryrun", "preview", "simulate", nullptr};
static const char *const go_ahead_words[] = {"apply", "commit", "write", nullptr};
static const char *const permitting_switches[] = {"recursive", "force", "overwrite", "parents",
                                                  nullptr};
static const char *const non_text_words[] = {"path", "file",     "type", "if",
                                             "hash", "patterns", nullptr};
static const char *const edit_list_words[] = {"edits", "changes", "replacements", "operations",
                                              "diff",  "patch",   "tags",         nullptr};
static const char *const filter_words[] = {"exclude", "ignore", "include", nullptr};
static const char *const old_text_words[] = {"old",      "search", "find",     "match",  "original",
                                             "previous", "before", "existing", "anchor", "pattern",
                                             "target",   "from",   "regex",    nullptr};
static const char *const new_text_words[] = {
    "new", "replacement", "replace", "content", "contents", "text", "body", "data", nullptr};
static const char *const query_words[] = {"pattern",   "patterns", "query",    "search", "regex",
                                          "term",      "keyword",  "keywords", "needle", "text",
                                          "substring", "name",     "q",        nullptr};
static const char *const sought_text_words[] = {"old",    "search",   "find",   "match", "original",
                                                "before", "previous", "target", "from",  "pattern",
                                                "query",  "needle",   "anchor", nullptr};

/* What a reply says */

static const char *const repository_words[] = {"git", "repository", "repo", nullptr};
static const char *const failure_words[] = {"error", "failed", "invalid", nullptr};
static const char *const format_complaint_words[] = {
    "extension",   "type",    "format",  "file",   "files", "supported",
    "unsupported", "invalid", "allowed", "denied", nullptr};
static const char *const demand_words[] = {"require",  "requires", "required",  "provide",
                                           "provided", "specify",  "specified", "missing",
                                           "either",   "needs",    "must",      nullptr};
static const char *const rate_limit_phrases[] = {"rate limit",     "ratelimit", "too many requests",
                                                 "too many calls", "throttl",   "quota exceeded",
                                                 "slow down",      nullptr};
static const char *const approval_phrases[] = {
    "approval required",     "approval needed",   "approval is required",
    "approval pending",      "requires approval", "requires user approval",
    "needs approval",        "pending approval",  "awaiting approval",
    "approve this",          "please approve",    "user confirmation",
    "requires confirmation", "user consent",      nullptr};

#endif
