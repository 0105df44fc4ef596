#!/bin/bash
# Runs farms through a real Slurm: with tasks that are killed, fail or are cancelled, and with
# options for sbatch. The cluster is its own, on the loopback, and is gone afterwards.
set -euo pipefail

tyndall=$(realpath "${1:?usage: slurm.sh TYNDALL [TRIAL...]}")
shift
# shellcheck source=tools/packages.sh
. "$(dirname "$0")/../tools/packages.sh"
PATH=$PATH:/usr/sbin
need slurm-wlm command -v slurmctld
need munge command -v munged
install_needed

home=$(mktemp -d)
trial=start
finish() {
    local status=$?
    [ $status = 0 ] || find "$home" -name '*.log' -exec tail -n 20 {} + || true
    timeout 5 scancel --me 2>/dev/null || true
    # shellcheck disable=SC2046 # The daemons, and a farm that still waits.
    kill $(jobs -p) 2>/dev/null || true
    wait
    rm -rf "$home"
}
trap finish EXIT

fail() {
    echo "FAIL: $trial: $1"
    exit 1
}

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 240))
    until "${@:2}" >/dev/null 2>&1; do
        [ $SECONDS -lt $deadline ] || fail "no sign of $1"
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
    slurmd -D -N localhost >"$home/slurmd.log" 2>&1 &
    await 'an idle node' is_idle
}

has_checkpoint() {
    compgen -G "$picture.parts/$1.shard*.checkpoint"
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

# start_farm OPTION...: starts one of three shards, and sets `array` to the number of its array.
start_farm() {
    : >"$trial/said"
    timeout 240 "$tyndall" farm fog.pov --shards 3 --output "$picture" "$@" >>"$trial/said" 2>&1 &
    farm=$!
    await 'an answer from the farm' test -s "$trial/said"
    array=$(sed -n 's/^render //p' "$trial/said")
}

# expect_end STATUS [WORDS...]: of the farm, which must have said each of the words.
expect_end() {
    local status=0 words
    wait "$farm" || status=$?
    [ $status = "$1" ] || fail "the status is $status and not $1, after: $(cat "$trial/said")"
    for words in "${@:2}"; do
        grep -q -F -e "$words" "$trial/said" || fail "no '$words' in: $(cat "$trial/said")"
    done
}

# expect_pictures OPTION...: they must be those of one process.
expect_pictures() {
    local own
    "$tyndall" fog.pov "$@" --quiet --output "$trial/one/a.png"
    for own in "$trial"/one/*.png; do
        cmp "$own" "${picture%/*}/${own##*/}" || fail "${own##*/} differs"
    done
}

expect_old_picture() {
    [ "$(cat "$picture")" = old ] || fail 'the old picture was replaced'
}

job_named() {
    squeue -h -n "$1" -o %F | sort -u | grep .
}

# stop_task HOW TASK OPTION...: that task alone must start again, and the pictures must be right.
stop_task() {
    local stop=$1 task=$2 other
    shift 2
    start_farm "$@" --checkpoint 0
    expect_end 0
    await 'a checkpoint' has_checkpoint "$task"
    "$stop" "${array}_$task"
    await 'the requeued task' was_requeued "${array}_$task"
    await 'the end of the jobs' is_empty
    for other in 1 2 3; do
        [ $other = "$task" ] || ! was_requeued "${array}_$other" || fail "task $other was requeued"
    done
    expect_pictures "$@"
}

try_still() {
    stop_task kill_task 1 --size 960x540 +A0 +R3
}

try_animation() {
    stop_task kill_task 1 --size 400x300 +A0 +R3 +KFF6
}

try_preempted() {
    stop_task requeue_task 1 --size 960x540 +A0 +R3
}

try_last_task() {
    stop_task kill_task 3 --size 960x540 +A0 +R3
}

try_failed_shard() {
    start_farm --size 40x30 +KFF3 --define Broken=2 --wait
    expect_end 1 'part 2 of 3' "$picture.parts/2.log"
    grep -q 'a broken frame' "$picture.parts/2.log" || fail 'the log lacks the reason'
}

try_cancelled_array() {
    echo old >"$picture"
    start_farm --size 40x30 --sbatch=--hold --wait
    await 'the merge' job_named tyndall-merge
    scancel "$array"
    scontrol release "$(job_named tyndall-merge)" || true # It may be gone already.
    expect_end 1 'parts 1 to 3 of 3'
    expect_old_picture
}

try_cancelled_merge() {
    echo old >"$picture"
    start_farm --size 40x30 --sbatch=--hold --wait
    await 'the merge' job_named tyndall-merge
    scontrol release "$array"
    await 'the end of the array' eval '! job_named tyndall'
    scancel --name tyndall-merge
    expect_end 1 "$picture.parts/merge.log"
    expect_old_picture
}

try_stale_shard() {
    echo old >"$picture"
    mkdir "$picture.parts"
    "$tyndall" fog.pov --size 40x30 --quiet --shard 2/3 --output "$picture.parts/2.shard"
    start_farm --size 40x30 --sbatch=--hold --wait
    await 'the merge' job_named tyndall-merge
    scancel "${array}_2"
    scontrol release "$(job_named tyndall-merge)" "${array}_1" "${array}_3"
    expect_end 1 'part 2 of 3'
    expect_old_picture
}

try_throttle() {
    start_farm --size 40x30 --sbatch=--array=1-3%2 --sbatch=--hold --wait
    await 'the merge' job_named tyndall-merge
    [ "$(squeue -h -r -n tyndall-merge | wc -l)" = 1 ] || fail 'the merge is an array'
    [[ $(scontrol show job "$array") = *ArrayTaskThrottle=2* ]] || fail 'there is no throttle'
    scontrol release "$(job_named tyndall-merge)" "$array"
    expect_end 0
    expect_pictures --size 40x30
}

try_quiet() {
    start_farm --size 40x30 --sbatch=--quiet --wait
    expect_end 0 'render ' 'merge '
    expect_pictures --size 40x30
}

try_short_array() {
    start_farm --size 40x30 --sbatch=-a1-2 --wait
    expect_end 2 --array=1-2
    is_empty || fail 'a job was submitted'
}

try_variables() {
    SBATCH_ARRAY_INX=1-3%1 SBATCH_WAIT=1 start_farm --size 40x30
    expect_end 0
    expect_pictures --size 40x30
}

try_failed_dependency() {
    local before
    before=$(sbatch --parsable --output=/dev/null --hold --wrap=false)
    start_farm --size 40x30 --sbatch=--dependency=afterok:"$before" --wait
    await 'the merge' job_named tyndall-merge
    scontrol release "$before"
    expect_end 1 'parts 1 to 3 of 3'
}

start_cluster
cd "$home/work"
cat >fog.pov <<'END'
#version 3.7;
#ifdef (Broken) #if (frame_number = Broken) #error "a broken frame" #end #end
camera { location <clock, 2, -5> look_at 0 }
light_source { <3, 5, -3> rgb 1 area_light x, z, 4, 4 jitter }
plane { y, -1 pigment { granite } }
sphere { 0, 1.5 hollow pigment { rgbt 1 } interior { media { scattering { 1, 1 } density { bozo } } } }
END
trials=("$@")
[ $# -gt 0 ] || mapfile -t trials < <(compgen -A function try_ | sed 's/^try_//')
for trial in "${trials[@]}"; do
    picture="$trial/farm's own/a.png"
    mkdir "$trial" "$trial/one" "${picture%/*}"
    "try_$trial"
    await 'an empty queue' is_empty
    echo "PASS: $trial"
done
