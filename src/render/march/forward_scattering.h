/* Undoes delta scaling at the end of a camera's ray.
 *
 * The march counts light in forward peaks as transmitted. But that light has been scattered through
 * some degrees, and shows no image of what is behind. So it is taken out of the transmittance,
 * which leaves the true one, and added to the radiance as a blurred view of the background. */
#ifndef TY_RENDER_MARCH_FORWARD_SCATTERING_H
#define TY_RENDER_MARCH_FORWARD_SCATTERING_H

#include "render/march/panel.h"

/* For a march that has ended. `media` are all those on the ray. */
ty_segment_radiance ty_forward_scattering_resolve(const ty_march_state *march,
                                                  ty_active_media media);

/* The same for the froxels of the march's next panel, were a surface to end the ray at each. */
void ty_forward_scattering_in_froxels(const ty_march_state *march, ty_active_media media,
                                      const ty_panel_nodes *nodes, ty_froxel_batch *batch);

#endif
