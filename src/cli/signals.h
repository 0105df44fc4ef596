/* Turns an interrupt into an orderly stop. */
#ifndef TY_CLI_SIGNALS_H
#define TY_CLI_SIGNALS_H

#include "tyndall.h"

/* From now on a signal cancels the job, which may be NULL. Another, a second or more later, ends
 * the process at once. */
void cli_signals_catch(tyndall_job *job);

/* Ends the process if the library has not stopped some seconds after a time limit; 0 for none. */
void cli_signals_set_alarm(double limit);

/* Names the file to remove if the process is ended in either way; "" for none. */
void cli_signals_set_temporary(const char *path);

/* The number of the signal that came, or 0. */
int cli_signal_caught(void);

#endif
