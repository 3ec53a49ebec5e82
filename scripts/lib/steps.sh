# shellcheck shell=bash
# Runs a script's steps, times them, and counts those that passed, failed or could not run.
skip_status=77

forget_steps() { passed=() failed=() skipped=(); }
forget_steps

# Ends a step that cannot run here.
skip() {
  say "Skipped: $*"
  exit $skip_status
}

# run_step NAME COMMAND...
run_step() {
  local status started=$SECONDS
  say "$1"
  # Within `if` or `||`, bash would ignore errexit throughout the command.
  set +e
  (
    set -e
    "${@:2}"
  )
  status=$?
  set -e
  local entry="$1 ($((SECONDS - started)) s)"
  say "Finished: $entry"
  case $status in
    0) passed+=("$entry") ;;
    "$skip_status") skipped+=("$entry") ;;
    *) failed+=("$entry") ;;
  esac
}

# Prints the outcome, and fails if a step did.
report_steps() {
  ((${#passed[@]} == 0)) || printf 'passed   %s\n' "${passed[@]}"
  ((${#skipped[@]} == 0)) || printf 'skipped  %s\n' "${skipped[@]}"
  ((${#failed[@]} == 0)) || printf 'FAILED   %s\n' "${failed[@]}"
  echo "${0##*/}: ${#passed[@]} passed, ${#failed[@]} failed, ${#skipped[@]} skipped"
  ((${#failed[@]} == 0))
}

stop_if_a_step_failed() { ((${#failed[@]} == 0)) || report_steps || exit 1; }
