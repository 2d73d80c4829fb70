# SPDX-License-Identifier: GPL-2.0 OR MIT
# Seeded job streams that ask Slurm and acctopo place the same questions. Needs slurm.bash.

# stream_tree PODS LEAVES HOSTS: a topology.conf whose host nP-L-H is on leaf L, in pod P.
stream_tree() {
	local pod leaf

	for ((leaf = 10; leaf < 10 + $1 * $2; leaf++)); do
		echo "SwitchName=leaf$leaf Nodes=n$(((leaf - 10) / $2))-$leaf-[1-$(($3 - leaf % 3))]"
	done
	for ((pod = 0; pod < $1; pod++)); do
		echo "SwitchName=pod$pod Switches=leaf[$((10 + pod * $2))-$((9 + (pod + 1) * $2))]"
	done
	[ "$1" = 1 ] || echo "SwitchName=top Switches=pod[0-$(($1 - 1))]"
}

# stream_span COUNT HOST...: their diameter, and how many leaves they span. They must be COUNT.
stream_span() {
	local -A pods=() leaves=()
	local host

	[ $# = $(($1 + 1)) ] || return
	for host in "${@:2}"; do
		pods[${host%%-*}]=1
		leaves[${host%-*}]=1
	done
	echo -n "$((${#pods[@]} > 1 ? 6 : ${#leaves[@]} > 1 ? 4 : 2)) ${#leaves[@]} "
}

# stream_restart CONF
stream_restart() {
	slurm_stop
	slurm_start "$(sed -n 's/.* Nodes=//p' "$1" | paste -sd,)" "$1"
}

# stream_slurm CONF COUNT BUSY: set $theirs to the hosts that slurmctld would start such a job on.
# After half a minute it gives up on nodes that have no daemon, and its answers no longer count.
stream_slurm() {
	local answer

	for _ in 1 2 3; do
		answer=$(srun --test-only -N "$2" ${3:+"--exclude=$3"} true 2>&1)
		if slurm_all_idle && [[ $answer =~ on\ nodes\ ([^ ]+) ]]; then
			mapfile -t theirs < <(scontrol show hostnames "${BASH_REMATCH[1]}")
			return
		fi
		stream_restart "$1" || return
	done
	echo "Slurm places no job of $2: $answer" >&2
	return 1
}

# stream_run CONF JOBS LARGEST SEED: a line a job, with the span of Slurm and then of place.
# Slurm's choice is taken for one job and that of place for the next.
stream_run() {
	local -A job_on=()
	local hosts busy free theirs ours host job count ended IFS=$' \n'

	mapfile -t hosts < <(sinfo -hN -o %N)
	RANDOM=$4
	for ((job = 0; job < $2; job++)); do
		count=$((2 + RANDOM % ($3 - 1)))
		while ((${#job_on[@]} + count > ${#hosts[@]} * 9 / 10)); do
			ended=$((RANDOM % job))
			for host in "${!job_on[@]}"; do
				[ "${job_on[$host]}" != $ended ] || unset "job_on[$host]"
			done
		done
		busy='' free=''
		for host in "${hosts[@]}"; do
			if [ "${job_on[$host]:-}" ]; then busy+=,$host; else free+=,$host; fi
		done
		stream_slurm "$1" $count "${busy#,}" || return
		mapfile -t ours < <(acctopo place "$1" --count $count --free "${free#,}" --to hostfile)
		stream_span $count "${theirs[@]}" && stream_span $count "${ours[@]}" && echo || return
		((job % 2 == 0)) || theirs=("${ours[@]}")
		for host in "${theirs[@]}"; do
			job_on[$host]=$job
		done
	done
}

# stream_compare PODS LEAVES HOSTS JOBS SEED: one line of totals. Fails if place ever has the
# greater diameter, or more leaves without a smaller one. Slurm will cross pods to save a leaf.
stream_compare() (
	local work

	work=$(mktemp -d) || exit
	trap 'slurm_stop; rm -rf "$work"' EXIT
	stream_tree "$1" "$2" "$3" >"$work/conf"
	stream_restart "$work/conf" || exit
	stream_run "$work/conf" "$4" $((3 * $3)) "$5" >"$work/spans" || exit
	awk -v tree="$1x$2x$3" '
		{
			for (i = 1; i <= 4; i++)
				sum[i] += $i
			fewer += $4 < $2
			more += $4 > $2
			worse += $3 > $1 || ($3 == $1 && $4 > $2)
		}
		END {
			printf "%-8s %5d %6.2f %6.2f %6.2f %6.2f %6d %5d %6d\n", tree, NR, sum[1] / NR,
				sum[3] / NR, sum[2] / NR, sum[4] / NR, fewer, more, worse
			exit worse > 0
		}' "$work/spans"
)
