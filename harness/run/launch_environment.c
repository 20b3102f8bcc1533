#include "run/launch_environment.h"

#include <ctype.h>
#include <string.h>

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"

/* Globs over upper-cased names. A name that looks secret is withheld even when it matches. */
static const char *const passed_names[] = {
    /* Any program */
    "PATH", "LANG", "LANGUAGE", "LC_*", "TZ", "TZDIR", "SHELL", "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "LOCALE_ARCHIVE", "NIX_LD*", "DEVELOPER_DIR",
    /* Windows */
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES*", "PROGRAMDATA",
    "PROCESSOR_ARCHITECTURE", "APPDATA", "LOCALAPPDATA",
    /* Proxies and certificate authorities */
    "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR",
    "NIX_SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO",
    "NODE_EXTRA_CA_CERTS", "NODE_USE_*", "DENO_CERT", "DENO_TLS_CA_STORE",
    /* JavaScript */
    "NODE_PATH", "NODE_OPTIONS", "NODE_DISABLE_COMPILE_CACHE", "NPM_CONFIG_*", "COREPACK_ENABLE_*",
    "COREPACK_NPM_REGISTRY", "PNPM_HOME", "YARN_CACHE_FOLDER", "NVM_BIN", "NODENV_VERSION",
    "FNM_DIR", "FNM_MULTISHELL_PATH",
    /* Python */
    "PYTHON*", "VIRTUAL_ENV", "CONDA_*", "MAMBA_*", "PIP_*", "PIPX_*", "UV_*", "PYENV_VERSION",
    /* Containers */
    "DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CERT_PATH", "DOCKER_TLS_VERIFY", "DOCKER_API_VERSION",
    "DOCKER_DEFAULT_PLATFORM", "CONTAINER_HOST", "XDG_RUNTIME_DIR",
    /* Other languages and version managers */
    "ASDF_DIR", "ASDF_*_VERSION", "MISE_ENV", "MISE_*_VERSION", "MISE_TRUSTED_CONFIG_PATHS",
    "RUSTUP_TOOLCHAIN", "CARGO_TARGET_DIR", "GOROOT", "GOMODCACHE", "GOFLAGS", "GOPROXY",
    "GOPRIVATE", "GONOSUMDB", "GOSUMDB", "GOTOOLCHAIN", "JAVA_HOME", "DOTNET_ROOT", "GEM_HOME",
    "GEM_PATH", "BUNDLE_GEMFILE", "BUNDLE_PATH", "RBENV_VERSION"};

enum base { HOME, CACHE, CONFIG, DATA, STATE, TEMPORARY, BASE_COUNT };

static const struct {
    const char *variable, *below_home;
} bases[] = {
    [CACHE] = {"XDG_CACHE_HOME", ".cache"},
    [CONFIG] = {"XDG_CONFIG_HOME", ".config"},
    [DATA] = {"XDG_DATA_HOME", ".local/share"},
    [STATE] = {"XDG_STATE_HOME", ".local/state"},
};

/*
 * Where launchers look by default. The caller's own value wins; otherwise the first row whose
 * place exists sets the variable. The XDG variables themselves are not passed, since the server's
 * own files belong in the fixture.
 */
static const struct launcher_place {
    const char *variable;
    enum base base;
    const char *path;
    bool is_made_on_use; /* so it need not exist */
} launcher_places[] = {
    {"npm_config_cache", HOME, "AppData/Local/npm-cache", false},
    {"npm_config_cache", HOME, ".npm", true},
    {"npm_config_userconfig", HOME, ".npmrc", false},
    {"NODE_COMPILE_CACHE", TEMPORARY, "node-compile-cache", true},
    {"COREPACK_HOME", CACHE, "node/corepack", false},
    {"NVM_DIR", HOME, ".nvm", false},
    {"NODENV_ROOT", HOME, ".nodenv", false},
    {"VOLTA_HOME", HOME, ".volta", false},
    {"DENO_DIR", CACHE, "deno", false},
    {"DENO_DIR", HOME, "Library/Caches/deno", false},
    {"BUN_INSTALL", HOME, ".bun", false},
    {"BUN_INSTALL_CACHE_DIR", HOME, ".bun/install/cache", false},
    {"UV_CACHE_DIR", CACHE, "uv", true},
    {"UV_CONFIG_FILE", CONFIG, "uv/uv.toml", false},
    {"UV_PYTHON_INSTALL_DIR", DATA, "uv/python", true},
    {"UV_TOOL_DIR", DATA, "uv/tools", false},
    {"PIP_CACHE_DIR", CACHE, "pip", false},
    {"PIP_CACHE_DIR", HOME, "Library/Caches/pip", false},
    {"PIP_CONFIG_FILE", CONFIG, "pip/pip.conf", false},
    {"PIP_CONFIG_FILE", HOME, ".pip/pip.conf", false},
    {"PIPX_HOME", HOME, ".local/pipx", false},
    {"PIPX_HOME", DATA, "pipx", false},
    {"POETRY_CACHE_DIR", CACHE, "pypoetry", false},
    {"POETRY_CACHE_DIR", HOME, "Library/Caches/pypoetry", false},
    {"POETRY_CONFIG_DIR", CONFIG, "pypoetry", false},
    {"WORKON_HOME", DATA, "virtualenvs", false},
    {"PYTHONUSERBASE", HOME, ".local", false},
    {"PYENV_ROOT", HOME, ".pyenv", false},
    {"CONDARC", HOME, ".condarc", false},
    {"CONDA_ENVS_PATH", HOME, ".conda/envs", false},
    {"MAMBA_ROOT_PREFIX", HOME, "micromamba", false},
    {"MAMBA_ROOT_PREFIX", DATA, "mamba", false},
    {"DOCKER_CONFIG", HOME, ".docker", false},
    {"ASDF_DATA_DIR", HOME, ".asdf", false},
    {"ASDF_CONFIG_FILE", HOME, ".asdfrc", false},
    {"MISE_DATA_DIR", DATA, "mise", false},
    {"MISE_CONFIG_DIR", CONFIG, "mise", false},
    {"MISE_CACHE_DIR", CACHE, "mise", false},
    {"MISE_STATE_DIR", STATE, "mise", false},
    {"RUSTUP_HOME", HOME, ".rustup", false},
    {"CARGO_HOME", HOME, ".cargo", false},
    {"GOPATH", HOME, "go", true},
    {"GOCACHE", HOME, "Library/Caches/go-build", false},
    {"GOCACHE", CACHE, "go-build", true},
    {"GOENV", CONFIG, "go/env", false},
    {"GOENV", HOME, "Library/Application Support/go/env", false},
    {"RBENV_ROOT", HOME, ".rbenv", false},
    {"NUGET_PACKAGES", HOME, ".nuget/packages", false},
    {"GRADLE_USER_HOME", HOME, ".gradle", false},
};

static const char *const secret_names[] = {
    "*TOKEN*", "*SECRET*", "*PASSW*", "*PASSPHRASE*", "*_PASS", "*_PWD", "*CREDENTIAL*", "*AUTH*",
    "*KEY",    "*KEYS",    "*KEY_*",  "*COOKIE*",     "*_PAT",  "*_OTP", "*_DSN",        "PASS"};

static bool matches_any(struct arena *arena, const char *name, const char *const *globs,
                        size_t count)
{
    char *upper = text_copy(arena, name);
    for (char *at = upper; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    for (size_t i = 0; i < count; i++)
        if (text_matches_glob(upper, globs[i]))
            return true;
    return false;
}

bool environment_name_is_secret(struct arena *arena, const char *name)
{
    return matches_any(arena, name, secret_names, COUNT_OF(secret_names));
}

const char *environment_get(struct arena *arena, const char *name)
{
    char empty[1];
    size_t size = sizeof empty;
    int status = uv_os_getenv(name, empty, &size);
    if (status != UV_ENOBUFS)
        return status == 0 ? "" : NULL;
    char *value = arena_alloc(arena, size);
    return uv_os_getenv(name, value, &size) == 0 ? value : NULL;
}

static struct pair_list passed_variables(struct arena *arena)
{
    struct pair_list passed = {0};
    uv_env_item_t *items = NULL;
    int count = 0;
    uv_os_environ(&items, &count);
    for (int i = 0; i < count; i++) {
        const char *name = items[i].name;
        if (matches_any(arena, name, passed_names, COUNT_OF(passed_names)) &&
            !environment_name_is_secret(arena, name) && !pair_list_get(&passed, name))
            LIST_PUSH(arena, &passed,
                      (struct text_pair){text_copy(arena, name), text_copy(arena, items[i].value)});
    }
    uv_os_free_environ(items, count);
    return passed;
}

static const char *system_folder(struct arena *arena, int (*ask)(char *, size_t *))
{
    char path[4096];
    size_t size = sizeof path;
    return ask(path, &size) == 0 && size ? text_copy(arena, path) : NULL;
}

/* NULL when it is not known. */
static const char *base_folder(struct arena *arena, enum base base)
{
    if (base == HOME || base == TEMPORARY)
        return system_folder(arena, base == HOME ? uv_os_homedir : uv_os_tmpdir);
    const char *chosen = environment_get(arena, bases[base].variable);
    if (chosen && path_is_absolute(chosen))
        return chosen;
    const char *home = base_folder(arena, HOME);
    return home ? path_join(arena, home, bases[base].below_home) : NULL;
}

/* A container's user often has a home that it cannot write to; the fixture's serves better. */
static bool is_writable(const char *folder)
{
    return folder && FS_CALL(access, folder, W_OK) == 0;
}

static const char *default_place(struct arena *arena, const struct launcher_place *place,
                                 const char *const folders[BASE_COUNT])
{
    if (!folders[place->base])
        return NULL;
    const char *path = path_join(arena, folders[place->base], place->path);
    if (file_type_at(path) != FILE_ABSENT)
        return path;
    bool can_be_made =
        place->is_made_on_use && is_writable(folders[place->base == TEMPORARY ? TEMPORARY : HOME]);
    return can_be_made ? path : NULL;
}

/* npm reads its variables in any case. */
static bool has_variable(const struct pair_list *variables, const char *name)
{
    LIST_EACH (const struct text_pair, variable, variables)
        if (text_equal_any_case(variable->name, name))
            return true;
    return false;
}

struct pair_list environment_inherited(struct arena *arena)
{
    struct pair_list variables = passed_variables(arena);
    const char *folders[BASE_COUNT];
    for (int base = 0; base < BASE_COUNT; base++)
        folders[base] = base_folder(arena, (enum base)base);
    for (size_t i = 0; i < COUNT_OF(launcher_places); i++) {
        const struct launcher_place *place = &launcher_places[i];
        if (has_variable(&variables, place->variable))
            continue;
        const char *value = environment_get(arena, place->variable);
        if (value || (value = default_place(arena, place, folders)))
            LIST_PUSH(arena, &variables, (struct text_pair){place->variable, value});
    }
    return variables;
}
