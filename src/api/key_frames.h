/* Lets the frames of an animation share the walks of their key frame, where only the camera moves.
 *
 * Every eighth frame is a key frame. One that comes without its key frame parses and solves that
 * first, so a frame is the same bytes however the animation is divided. */
#ifndef TY_API_KEY_FRAMES_H
#define TY_API_KEY_FRAMES_H

#include "api/job.h"

/* For the job's present scene. It is valid until the next is parsed. */
ty_key_frame_link ty_key_frame_link_of(tyndall_job *job);

void ty_key_frame_forget(tyndall_job *job);

/* Frees what solving a key frame has left, even if that failed. */
void ty_key_frame_tidy(tyndall_job *job);

#endif
