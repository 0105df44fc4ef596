/* The functions that functions.inc declares with `internal(number)`.
 *
 * Most are classical algebraic surfaces. Their signs and constants were fitted to the values that
 * POV-Ray 3.7.0.10 prints. Formulas are in the notation of ty_notation_read(). */
#include "field/patterns/internal.h"

/* The manual's field strength is A. The field limit is 10, or else B. */
#define STRENGTH "; min(max(A*_, -10), 10)"
#define LIMITED "; min(max(A*_, -B), B)"

/* A curve in x and y is drawn out along z, or, if `on` is positive, swept about the y axis. */
#define SWEPT(on, offset, angle)                                                            \
    "t=select(-" #on ", radians(" #angle "), 0); u=select(-" #on ", sqrt(x^2+z^2)-" #offset \
    ", x); "                                                                                \
    "x=u*cos(t)-y*sin(t); y=u*sin(t)+y*cos(t); "

/* The size s of (u, v) by the cross section F: 0 is a square, 1 a circle and 2 a diamond. */
#define SECTION "s=select(-abs(F), (abs(u)^(2/F)+abs(v)^(2/F))^(F/2), max(abs(u), abs(v))); "

/* Three bells u, v and w, each narrowed or drawn out along its own axis. */
#define LOBES                                                    \
    "u=exp(-B*(x^2+A*(y^2+z^2))); v=exp(-B*(y^2+A*(x^2+z^2))); " \
    "w=exp(-B*(z^2+A*(x^2+y^2))); "

/* The offset (u, v) from the nearest centre of a honeycomb, without its signs. */
#define HONEYCOMB                                                                      \
    "x=sqrt(3)/2-abs(mod(abs(x), sqrt(3))-sqrt(3)/2); y=1.5-abs(mod(abs(y), 3)-1.5); " \
    "s=x+sqrt(3)*y-sqrt(3); u=select(s, x, sqrt(3)/2-x); v=select(s, y, 1.5-y); "

static const ty_internal internals[] = {
    [0] = {"f_algbr_cyl1", 5, .formula = SWEPT(C, D, E) "y^2 - x^2*(1-abs(x))" LIMITED},
    [1] = {"f_algbr_cyl2", 5, .formula = SWEPT(C, D, E) "3*x^2*y - 2*x^4 - (y*(1-y))^2" LIMITED},
    [2] = {"f_algbr_cyl3", 5, .formula = SWEPT(C, D, E) "x*y^2 - (x*y)^2 - (x^2-y)^2" LIMITED},
    [3] = {"f_algbr_cyl4", 5, .formula = SWEPT(C, D, E) "y^3 - 3*x^2*y - (x^2+y^2)^2" LIMITED},
    [4] = {"f_bicorn", 2, .formula = "q=x^2+z^2; y^2*(B^2-q) - (q+2*B*y-B^2)^2" STRENGTH},
    [5] = {"f_bifolia", 2, .formula = "B*y*(x^2+z^2) - (x^2+y^2+z^2)^2" STRENGTH},
    [6] = {"f_blob", 5,
           .formula =
               "q=y^2+z^2; -B*(1-min(C^2*((x+A/2)^2+q), 1))^2 - D*(1-min(E^2*((x-A/2)^2+q), 1))^2"},
    [7] = {"f_blob2", 4, .formula = "q=y^2+z^2; D - C*(exp(-B*(x^2+q)) + exp(-B*((x-A)^2+q)))"},
    [8] = {"f_boy_surface", 2,
           .formula =
               "q=x^2+y^2; w=z*(1-z); B*(64*w^3 - 48*w^2*(3*q+2*z^2) + 12*w*(27*q^2 - 24*z^2*q + "
               "36*sqrt(2)*y*z*(y^2-3*x^2) + 4*z^4) + (9*q-2*z^2)*(4*z^4 - 81*q^2 - 72*z^2*q + "
               "108*sqrt(2)*x*z*(x^2-3*y^2)))" STRENGTH},
    [9] = {"f_comma", 1,
           .formula = "r=sqrt((x+A/4)^2+z^2)-0.75*A; t=sqrt(r^2+y^2)-A/2*cos(atan2(z, x)/2); "
                      "min(sqrt((x-A/2)^2+y^2+z^2)-A/2, max(-z, t))"},
    [10] = {"f_cross_ellipsoids", 4, .formula = LOBES "D - C*max(u, v, w)"},
    [11] = {"f_crossed_trough", 1, .formula = "(x*z)^2 - y" STRENGTH},
    [12] = {"f_cubic_saddle", 1, .formula = "z + y^3 - x^3" STRENGTH},
    [13] = {"f_cushion", 1,
            .formula = "x^2*(1+z^2) + y^2*(1+2*z-z^2) - (x^2+y^2)^2 - z^2*(1+(1-z)^2)" STRENGTH},
    [14] = {"f_devils_curve", 1, .formula = "y^4 - 0.25*y^2 + 0.36*x^2 - (x^2+z^2)^2" STRENGTH},
    [15] = {"f_devils_curve_2d", 6,
            .formula = SWEPT(D, E, F) "x^2*(B^2-x^2) + y^2*(y^2-C^2)" STRENGTH},
    [16] = {"f_dupin_cyclid", 6,
            .formula =
                "r=x^2+y^2+z^2; f=F^2; p=B^2-C^2; 4*B^2*((D*r-f*x)^2 + (f*z)^2) - ((D^2+E^2+p)*r - "
                "2*f*(D*x+E*y) + f^2)^2 - 8*f*E*p*y*r" STRENGTH},
    [17] = {"f_ellipsoid", 3, .formula = "sqrt((A*x)^2 + (B*y)^2 + (C*z)^2)"},
    [18] = {"f_enneper", 1,
            .formula =
                "q=(y^2-x^2)/select(abs(z)-0.2, 0.2, z); 6*(q/4)^2 - (q/2 + 2*z^2/9)^3" STRENGTH},
    [19] = {"f_flange_cover", 4, .formula = LOBES "D - C*(u + v + w)"},
    [20] = {"f_folium_surface", 3, .formula = "(y^2+z^2)*(1+(C-4*B)*x) + x^2*(1+C)" STRENGTH},
    [21] = {"f_folium_surface_2d", 6,
            .formula = SWEPT(D, E, F) "-y^2*(1+(C-4*B)*x) - x^2*(1+C)" STRENGTH},
    [22] = {"f_glob", 1, .formula = "x^4*(1+x)/2 - y^2 - z^2" STRENGTH},
    [23] = {"f_heart", 1, .formula = "z^3*(0.1*x^2+y^2) - (2*x^2+y^2+z^2-1)^3" STRENGTH},
    [24] = {"f_helical_torus", 10,
            .formula = "r=sqrt(x^2+z^2)-A; t=atan2(x, z); s=sqrt(r^2+y^2); u=s-F; "
                       "w=(B*t+C*atan2(r, y))/(2*pi); w=2*pi*(w-floor(w)-0.5); "
                       "w=min(s+F, sqrt(u^2+G*w^2)) - D*cos(H*atan2(I*w, u)+J*t); "
                       "min(w, r+2*A-F) - E"},
    [25] = {"f_helix1", 7,
            .formula = "r=sqrt(x^2+z^2); t=A*(atan2(z, x)+B*y)/(2*pi); u=r-D; "
                       "v=2*pi*(t-floor(t)-0.5)/(A*B*E); t=radians(G); w=u*cos(t)-v*sin(t); "
                       "v=u*sin(t)+v*cos(t); u=w; " SECTION "min(D+r, s) - C"},
    [26] = {"f_helix2", 7,
            .formula = "u=x*cos(B*y)+z*sin(B*y)-D; v=z*cos(B*y)-x*sin(B*y); " SECTION "s - C"},
    [27] = {"f_hex_x", 1, .formula = HONEYCOMB "max(u, (u+sqrt(3)*v)/2)"},
    [28] = {"f_hex_y", 1, .formula = HONEYCOMB "min(v, abs(sqrt(3)*u-v)/2)"},
    [29] = {"f_hetero_mf", 6, .emit = ty_emit_hetero_mf},
    [30] = {"f_hunt_surface", 1,
            .formula = "-4*(x^2+y^2+z^2-13)^3 - 27*(3*x^2+y^2-4*z^2-12)^2" STRENGTH},
    [31] = {"f_hyperbolic_torus", 3,
            .formula = "4*B^2*(x^2-z^2) - (x^2+y^2-z^2+B^2-C^2)^2" STRENGTH},
    [32] = {"f_isect_ellipsoids", 4, .formula = LOBES "D - C*min(u, v, w)"},
    [33] = {"f_kampyle_of_eudoxus", 3, .formula = "(C*x)^2*(x^2-B^2) - y^2 - z^2" STRENGTH},
    [34] = {"f_kampyle_of_eudoxus_2d", 6,
            .formula = SWEPT(D, E, F) "(C*x)^2*(x^2-B*C) - y^2" STRENGTH},
    [35] = {"f_klein_bottle", 1,
            .formula = "r=x^2+y^2+z^2-1; (r+2*y)*(8*z^2-(r-2*y)^2) - 16*x*z*(r-2*y)" STRENGTH},
    [36] = {"f_kummer_surface_v1", 1,
            .formula = "x^2+y^2+z^2 + (x*y)^2+(y*z)^2+(z*x)^2 - (x^4+y^4+z^4) - 1" STRENGTH},
    [37] = {"f_kummer_surface_v2", 4,
            .formula = "1 - (x^4+y^4+z^4) - B*(x^2+y^2+z^2) - C*((x*y)^2+(y*z)^2+(z*x)^2) - "
                       "D*x*y*z" STRENGTH},
    [38] = {"f_lemniscate_of_gerono", 1, .formula = "x^2 - x^4 - y^2 - z^2" STRENGTH},
    [39] = {"f_lemniscate_of_gerono_2d", 6,
            .formula = SWEPT(D, E, F) "(C*x)^2*(B^2-x^2) - y^2" STRENGTH},
    [40] = {"f_mesh1", 5,
            .formula =
                "u=abs(x/A-2*floor(x/(2*A))-1); v=abs(z/B-2*floor(z/(2*B))-1); s=D*cos(pi*z/B); "
                "t=D*cos(pi*x/A); sqrt(min((A*C*u)^2+(E*(y-s))^2, (A*C*(1-u))^2+(E*(y+s))^2, "
                "(B*C*v)^2+(E*(y+t))^2, (B*C*(1-v))^2+(E*(y-t))^2))"},
    [41] = {"f_mitre", 1, .formula = "y^2*(1-y^2-z^2) - 4*x^2*(x^2+y^2+z^2)" STRENGTH},
    [42] = {"f_nodal_cubic", 1, .formula = "6*y*z - y^3 - z^3" STRENGTH},
    [43] = {"f_odd", 1,
            .formula = "x^2*(1+z^2) + y^2*(1+2*z-z^2) - (x^2+y^2)^2 - z^2*(1+(1-z)^2)" STRENGTH},
    [44] = {"f_ovals_of_cassini", 4,
            .formula = "D*B^2*(x^2+z^2) + C^2 - (x^2+y^2+z^2+B^2)^2" STRENGTH},
    [45] = {"f_paraboloid", 1, .formula = "y - x^2 - z^2" STRENGTH},
    [46] = {"f_parabolic_torus", 3,
            .formula = "p=B^2-C^2; (B^2+C^2)*(x^2-z) - (x^2+y^2-z)^2 - p*(y^2+p)" STRENGTH},
    [47] = {"f_ph", 0, .formula = "atan2(sqrt(x^2+z^2), y)"},
    [48] = {"f_pillow", 1, .formula = "x^4+y^4+z^4 - (x^2+y^2+z^2)" STRENGTH},
    [49] = {"f_piriform", 1, .formula = "x^4 - x^3 + y^2 + z^2" STRENGTH},
    [50] = {"f_piriform_2d", 7, .formula = SWEPT(E, F, G) "D^2*x^3*(B+C*x) - y^2" STRENGTH},
    [51] = {"f_poly4", 5, .formula = "sqrt(x^2+z^2) - max(A+B*y+C*y^2+D*y^3+E*y^4, -5)"},
    [52] = {"f_polytubes", 6,
            .formula =
                "p=B+C*y+D*y^2+E*y^3+F*y^4; t=atan2(x, z)/(2*pi)+select(p, 0.5, 0); t=t-floor(t); "
                "t=2*pi*min(abs(t-min(floor(t*A+0.5), int(A)-1)/A), 1-t); r=sqrt(x^2+z^2); "
                "select(A-1, 10000, sqrt((r*cos(t)-abs(p))^2 + (r*sin(t))^2))"},
    [53] = {"f_quantum", 1, .formula = "r=x^2+y^2+z^2; 1.2 - 1.6*(3*y^2-r)^2*exp(-4*sqrt(r)/3)"},
    [54] = {"f_quartic_paraboloid", 1, .formula = "y - x^4 - z^4" STRENGTH},
    [55] = {"f_quartic_saddle", 1, .formula = "y - x^4 + z^4" STRENGTH},
    [56] = {"f_quartic_cylinder", 3, .formula = "(B*C)^2 - (x^2+z^2)*(C^2+y^2)" STRENGTH},
    [57] = {"f_r", 0, .formula = "sqrt(x^2+y^2+z^2)"},
    [58] = {"f_ridge", 6, .emit = ty_emit_ridge},
    [59] = {"f_ridged_mf", 6, .emit = ty_emit_ridged_mf},
    [60] =
        {"f_rounded_box", 4,
         .formula =
             "sqrt(max(abs(x)-(B-A), 0)^2 + max(abs(y)-(C-A), 0)^2 + max(abs(z)-(D-A), 0)^2) - A -"
             " 0.000001"},
    [61] = {"f_sphere", 1, .formula = "sqrt(x^2+y^2+z^2) - A"},
    [62] = {"f_spikes", 5, .formula = LOBES "C*(u + v + w - E*exp(-D*(x^2+y^2+z^2)))"},
    [63] = {"f_spikes_2d", 4, .formula = "y - A*cos(B*x)*cos(C*z)*exp(-D*(x^2+z^2))"},
    [64] = {"f_spiral", 6,
            .formula = "u=mod(sqrt(x^2+z^2) + A*atan2(z, x)/(2*pi), A) - A/2; v=y; " SECTION
                       "r=sqrt(x^2+y^2+z^2); max(r-C, min(s, r)-B)"},
    [65] = {"f_steiners_roman", 1, .formula = "-(x*y)^2 - (y*z)^2 - (z*x)^2 - x*y*z" STRENGTH},
    [66] = {"f_strophoid", 4, .formula = "(D*x)^2*(B+x) - (C-x)*(y^2+z^2)" STRENGTH},
    [67] = {"f_strophoid_2d", 7, .formula = SWEPT(E, F, G) "(D*x)^2*(B+x) - (C-x)*y^2" STRENGTH},
    [68] = {"f_superellipsoid", 2,
            .formula = "1 - ((abs(x)^(2/A) + abs(y)^(2/A))^(A/B) + abs(z)^(2/B))^(B/2)"},
    [69] = {"f_th", 0, .formula = "atan2(x, z)"},
    [70] = {"f_torus", 2, .formula = "sqrt((sqrt(x^2+z^2)-A)^2 + y^2) - B"},
    [71] = {"f_torus2", 3, .formula = "4*B^2*(x^2+z^2) - (x^2+y^2+z^2+B^2-C^2)^2" STRENGTH},
    [72] = {"f_torus_gumdrop", 1,
            .formula = "q=y^2+z^2; 20*(x^2+q) - 4*(x^4+q^2) - 17*x^2*q - 17" STRENGTH},
    [73] = {"f_umbrella", 1, .formula = "y*z^2 - x^2" STRENGTH},
    [74] = {"f_witch_of_agnesi", 2, .formula = "B*(1-y) - y*(x^2+z^2)" STRENGTH},
    [75] = {"f_witch_of_agnesi_2d", 6, .formula = SWEPT(D, E, F) "C - y*(B^2+x^2)" STRENGTH},
    [76] = {"f_noise3d", 0, .emit = ty_emit_scene_noise},
    [78] = {"f_noise_generator", 1, .emit = ty_emit_chosen_noise},
};

const ty_internal *ty_internal_find(ty_error_context *errors, int number)
{
    if (number < 0 || number >= (int)TY_COUNT(internals) || !internals[number].name)
        ty_fail(errors, TY_NOWHERE, "there is no internal function number %d", number);
    return &internals[number];
}
