#!/bin/bash
# Renders a still and an animation through a real Slurm, kills a task of each, and compares the
# pictures with those of one process. The cluster is its own, on the loopback, and is gone afterwards.
set -euo pipefail

tyndall=$(realpath "${1:?usage: slurm.sh TYNDALL}")
# shellcheck source=tools/packages.sh
. "$(dirname "$0")/../tools/packages.sh"
PATH=$PATH:/usr/sbin
need slurm-wlm command -v slurmctld
need munge command -v munged
install_needed

home=$(mktemp -d)
daemons=()
finish() {
    local status=$?
    [ $status = 0 ] || tail -n 20 "$home"/*.log "$home"/work/*.parts/*.log || true
    timeout 5 scancel --me 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$home"
}
trap finish EXIT

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 240))
    until "${@:2}" >/dev/null 2>&1; do
        [ $SECONDS -lt $deadline ] || { echo "FAIL: no sign of $1" && exit 1; }
        sleep 0.1
    done
}

free_port() {
    python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

is_idle() {
    [ "$(sinfo -h -o %t)" = idle ]
}

start_cluster() {
    mkdir "$home"/{state,spool,work}
    chmod 755 "$home"
    (umask 077 && head -c 128 /dev/urandom >"$home/key")
    munged --foreground --force --key-file="$home/key" --socket="$home/munge" \
        --pid-file="$home/munge.pid" --seed-file="$home/munge.seed" 2>"$home/munge.log" &
    daemons+=($!)
    await munge test -S "$home/munge"

    export SLURM_CONF=$home/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0,bf_interval=1
SlurmdParameters=config_overrides
MailProg=/bin/true
NodeName=localhost NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
    slurmctld -D >"$home/slurmctld.log" 2>&1 &
    daemons+=($!)
    slurmd -D -N localhost >"$home/slurmd.log" 2>&1 &
    daemons+=($!)
    await 'an idle node' is_idle
}

has_checkpoint() {
    compgen -G "$1.parts/1.shard*.checkpoint"
}

was_requeued() {
    scontrol show job "$1" | grep 'Restarts=[1-9]'
}

is_empty() {
    [ -z "$(squeue -h)" ]
}

kill_task() {
    local process
    for process in $(scontrol listpids "$(squeue -h -j "$1" -o %A)" | awk 'NR > 1 { print $1 }'); do
        [ "$(readlink "/proc/$process/exe")" != "$tyndall" ] || kill -KILL "$process"
    done
}

requeue_task() {
    scontrol requeue "$1"
}

# trial NAME HOW_TO_STOP OPTION...
trial() {
    local name=$1 stop=$2 array picture count=0
    shift 2
    mkdir "$name" "$name/one" "$name/farm's own"
    array=$("$tyndall" farm fog.pov "$@" --shards 3 --checkpoint 0 --output "$name/farm's own/a.png" |
        sed -n 's/^render //p')
    await 'a checkpoint' has_checkpoint "$name/farm's own/a.png"
    "$stop" "${array}_1"
    await 'the requeued task' was_requeued "${array}_1"
    await 'the end of the jobs' is_empty
    "$tyndall" fog.pov "$@" --quiet --output "$name/one/a.png"
    for picture in "$name"/one/*.png; do
        cmp "$picture" "$name/farm's own/${picture##*/}"
        count=$((count + 1))
    done
    echo "PASS: $name, with $stop: $count identical"
}

start_cluster
cd "$home/work"
cat >fog.pov <<'END'
#version 3.7;
camera { location <clock, 2, -5> look_at 0 }
light_source { <3, 5, -3> rgb 1 area_light x, z, 4, 4 jitter }
plane { y, -1 pigment { granite } }
sphere { 0, 1.5 hollow pigment { rgbt 1 } interior { media { scattering { 1, 1 } density { bozo } } } }
END
trial still kill_task --size 960x540 +A0 +R3
trial animation kill_task --size 400x300 +A0 +R3 +KFF6
trial preempted requeue_task --size 960x540 +A0 +R3
