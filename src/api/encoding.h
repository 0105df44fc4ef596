/* How a job's picture is stored in each format. */
#ifndef TY_API_ENCODING_H
#define TY_API_ENCODING_H

#include "api/job.h"

/* NULL for a shard, and for a number that is no format. */
const ty_file_format *ty_encoding_format(tyndall_format format);

/* The renderer's own numbers, from which any file can be made. */
ty_layout ty_encoding_raw(const ty_render_options *options);

/* Turns a raw layout into one of linear light. */
ty_layout ty_encoding_linear(ty_layout raw);

/* Warns of what the format cannot hold, and fails if it cannot be written at all. */
ty_layout ty_encoding_for(tyndall_job *job, const ty_file_format *format, ty_layout raw);

/* Opens a writer, whose format and file are set, with the job's settings. */
void ty_encoding_begin(tyndall_job *job, ty_writer *writer);

/* Writes what is ready of the picture. Fails through `errors`. */
void ty_encoding_advance(ty_writer *writer, ty_error_context *errors);

#endif
