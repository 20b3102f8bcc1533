#include "report/report.h"

const struct report all_reports[] = {
    {NULL, NULL},
};
