# A job template for GitLab CI. Include this file and extend `.confcheck` in a job whose image is
# based on Debian or Ubuntu and has git. The job sets:
#
#   CONFCHECK_REPOSITORY   the git URL of confcheck
#   CONFCHECK_REF          the tag or full commit id to build
#   CONFCHECK_MATRIX       a matrix file, or the name of a shipped matrix
#   CONFCHECK_SERVER       the server's command; leave it out if the matrix has `server.command`
#   CONFCHECK_OPTIONS      further options for `confcheck run`, if any
.confcheck:
  stage: test
  script:
    - checkout=$(mktemp -d)
    - git init -q "$checkout"
    - git -C "$checkout" fetch -q --depth 1 -- "${CONFCHECK_REPOSITORY:?}" "${CONFCHECK_REF:?}"
    - git -C "$checkout" checkout -q FETCH_HEAD
    - '"$checkout/packaging/ci-gate.sh" confcheck-evidence'
  artifacts:
    when: always
    expose_as: confcheck evidence
    paths: [confcheck-evidence/]
    reports:
      junit: confcheck-evidence/junit.xml
