#include "ir/support/position.h"

#include <glib.h>

char *position_format(FilePosition position)
{
    if (!position.line)
        return g_strdup(position.file);
    return position.column
               ? g_strdup_printf("%s:%u:%u", position.file, position.line, position.column)
               : g_strdup_printf("%s:%u", position.file, position.line);
}
