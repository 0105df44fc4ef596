/* What Linux's control groups allow this process. Slurm, systemd and containers set them. */
#ifndef TY_BASE_CGROUP_H
#define TY_BASE_CGROUP_H

/* Each is infinite where there is no limit. */
typedef struct ty_cgroup_limits {
    double bytes;
    double processors; /* A share of time, which need not be whole. */
} ty_cgroup_limits;

/* The least limits of the process's groups and their ancestors, in versions 1 and 2. `root` is put
 * before every path: "" for the real system. */
ty_cgroup_limits ty_cgroup_read(const char *root);

#endif
