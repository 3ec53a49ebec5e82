// Signal handlers belong to the program, so the library installs none unless it is asked to.
#pragma once

namespace graphcode {

/// From now on, a signal that ends the process first removes unfinished output, and a write past
/// `ulimit -f` fails with an error. Signals that are already handled or ignored are left so.
void clean_up_on_signals();

/// From now on, a crash while a mapped pack is overwritten ends the process with a message that
/// says so, and exit status 1. Any other crash goes to the handler that was there before.
void explain_crashes_on_changed_packs();

}  // namespace graphcode
