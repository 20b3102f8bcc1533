#include "server/launch_environment.h"

#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "fs/files.h"
#include "fs/path.h"

/* Globs over upper-cased names. A name that looks secret is withheld even when it matches. */
static const char *const passed_names[] = {
    /* Any program */
    "PATH", "LANG", "LANGUAGE", "LC_*", "TZ", "TZDIR", "SHELL", "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "LOCALE_ARCHIVE", "NIX_LD*", "DEVELOPER_DIR",
    /* Windows */
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES*", "PROGRAMDATA",
    "PROGRAMW6432", "COMMONPROGRAM*", "OS", "NUMBER_OF_PROCESSORS", "PSMODULEPATH",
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
 * place exists, or can be made, sets the variable. The XDG variables themselves are not passed,
 * since the server's own files belong in the fixture.
 */
static const struct launcher_place {
    const char *variable;
    enum { IF_THERE, MADE_ON_USE } need;
    enum base base;
    const char *path;
} launcher_places[] = {
    {"npm_config_cache", IF_THERE, HOME, "AppData/Local/npm-cache"},
    {"npm_config_cache", MADE_ON_USE, HOME, ".npm"},
    {"npm_config_userconfig", IF_THERE, HOME, ".npmrc"},
    {"NODE_COMPILE_CACHE", MADE_ON_USE, TEMPORARY, "node-compile-cache"},
    {"COREPACK_HOME", IF_THERE, CACHE, "node/corepack"},
    {"NVM_DIR", IF_THERE, HOME, ".nvm"},
    {"NODENV_ROOT", IF_THERE, HOME, ".nodenv"},
    {"VOLTA_HOME", IF_THERE, HOME, ".volta"},
    {"DENO_DIR", IF_THERE, CACHE, "deno"},
    {"DENO_DIR", IF_THERE, HOME, "Library/Caches/deno"},
    {"BUN_INSTALL", IF_THERE, HOME, ".bun"},
    {"BUN_INSTALL_CACHE_DIR", IF_THERE, HOME, ".bun/install/cache"},
    {"UV_CACHE_DIR", IF_THERE, HOME, "AppData/Local/uv/cache"},
    {"UV_PYTHON_INSTALL_DIR", IF_THERE, HOME, "AppData/Roaming/uv/python"},
    {"UV_CACHE_DIR", MADE_ON_USE, CACHE, "uv"},
    {"UV_CONFIG_FILE", IF_THERE, CONFIG, "uv/uv.toml"},
    {"UV_PYTHON_INSTALL_DIR", MADE_ON_USE, DATA, "uv/python"},
    {"UV_TOOL_DIR", IF_THERE, DATA, "uv/tools"},
    {"PIP_CACHE_DIR", IF_THERE, CACHE, "pip"},
    {"PIP_CACHE_DIR", IF_THERE, HOME, "Library/Caches/pip"},
    {"PIP_CONFIG_FILE", IF_THERE, CONFIG, "pip/pip.conf"},
    {"PIP_CONFIG_FILE", IF_THERE, HOME, ".pip/pip.conf"},
    {"PIPX_HOME", IF_THERE, HOME, ".local/pipx"},
    {"PIPX_HOME", IF_THERE, DATA, "pipx"},
    {"POETRY_CACHE_DIR", IF_THERE, CACHE, "pypoetry"},
    {"POETRY_CACHE_DIR", IF_THERE, HOME, "Library/Caches/pypoetry"},
    {"POETRY_CONFIG_DIR", IF_THERE, CONFIG, "pypoetry"},
    {"WORKON_HOME", IF_THERE, DATA, "virtualenvs"},
    {"PYTHONUSERBASE", IF_THERE, HOME, ".local"},
    {"PYENV_ROOT", IF_THERE, HOME, ".pyenv"},
    {"CONDARC", IF_THERE, HOME, ".condarc"},
    {"CONDA_ENVS_PATH", IF_THERE, HOME, ".conda/envs"},
    {"MAMBA_ROOT_PREFIX", IF_THERE, HOME, "micromamba"},
    {"MAMBA_ROOT_PREFIX", IF_THERE, DATA, "mamba"},
    {"DOCKER_CONFIG", IF_THERE, HOME, ".docker"},
    {"ASDF_DATA_DIR", IF_THERE, HOME, ".asdf"},
    {"ASDF_CONFIG_FILE", IF_THERE, HOME, ".asdfrc"},
    {"MISE_DATA_DIR", IF_THERE, DATA, "mise"},
    {"MISE_CONFIG_DIR", IF_THERE, CONFIG, "mise"},
    {"MISE_CACHE_DIR", IF_THERE, CACHE, "mise"},
    {"MISE_STATE_DIR", IF_THERE, STATE, "mise"},
    {"RUSTUP_HOME", IF_THERE, HOME, ".rustup"},
    {"CARGO_HOME", IF_THERE, HOME, ".cargo"},
    {"GOPATH", MADE_ON_USE, HOME, "go"},
    {"GOCACHE", IF_THERE, HOME, "Library/Caches/go-build"},
    {"GOCACHE", MADE_ON_USE, CACHE, "go-build"},
    {"GOENV", IF_THERE, CONFIG, "go/env"},
    {"GOENV", IF_THERE, HOME, "Library/Application Support/go/env"},
    {"RBENV_ROOT", IF_THERE, HOME, ".rbenv"},
    {"NUGET_PACKAGES", IF_THERE, HOME, ".nuget/packages"},
    {"GRADLE_USER_HOME", IF_THERE, HOME, ".gradle"},
};

static const char *const secret_names[] = {
    "*TOKEN*", "*SECRET*", "*PASSW*", "*PASSPHRASE*", "*_PASS", "*_PWD", "*CREDENTIAL*", "*AUTH*",
    "*KEY",    "*KEYS",    "*KEY_*",  "*COOKIE*",     "*_PAT",  "*_OTP", "*_DSN",        "PASS"};

static bool matches_any(struct arena *arena, const char *name, const char *const *globs,
                        size_t count)
{
    const char *upper = text_upper(arena, name);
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
        return status == 0 ? "" : nullptr;
    char *value = arena_alloc(arena, size);
    return uv_os_getenv(name, value, &size) == 0 ? value : nullptr;
}

static struct pair_list passed_variables(struct arena *arena)
{
    struct pair_list passed = {};
    uv_env_item_t *items = nullptr;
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

static const char *system_directory(struct arena *arena, int (*ask)(char *, size_t *))
{
    char path[4096];
    size_t size = sizeof path;
    return ask(path, &size) == 0 && size ? text_copy(arena, path) : nullptr;
}

const char *environment_home(struct arena *arena)
{
    return system_directory(arena, uv_os_homedir);
}

/* nullptr when it is not known. */
static const char *base_directory(struct arena *arena, enum base base)
{
    if (base == HOME || base == TEMPORARY)
        return system_directory(arena, base == HOME ? uv_os_homedir : uv_os_tmpdir);
    const char *chosen = environment_get(arena, bases[base].variable);
    if (chosen && path_is_absolute(chosen))
        return chosen;
    const char *home = base_directory(arena, HOME);
    return home ? path_join(arena, home, bases[base].below_home) : nullptr;
}

/* A container's user often has a home that it cannot write to; the fixture's serves better. */
static bool is_writable(const char *directory)
{
    return directory && FS_CALL(access, directory, W_OK) == 0;
}

static const char *default_place(struct arena *arena, const struct launcher_place *place,
                                 const char *const directories[BASE_COUNT])
{
    if (!directories[place->base])
        return nullptr;
    const char *path = path_join(arena, directories[place->base], place->path);
    if (file_type_at(path) != FILE_ABSENT)
        return path;
    bool can_be_made = place->need == MADE_ON_USE &&
                       is_writable(directories[place->base == TEMPORARY ? TEMPORARY : HOME]);
    return can_be_made ? path : nullptr;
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
    const char *directories[BASE_COUNT];
    for (int base = 0; base < BASE_COUNT; base++)
        directories[base] = base_directory(arena, (enum base)base);
    for (size_t i = 0; i < COUNT_OF(launcher_places); i++) {
        const struct launcher_place *place = &launcher_places[i];
        if (has_variable(&variables, place->variable))
            continue;
        const char *value = environment_get(arena, place->variable);
        if (value || (value = default_place(arena, place, directories)))
            LIST_PUSH(arena, &variables, (struct text_pair){place->variable, value});
    }
    return variables;
}
