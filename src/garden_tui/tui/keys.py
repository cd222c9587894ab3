"""Every key, and the function that it calls. Hints, help, palette and docs/keys.md come from here.

An action whose id starts with a pane's name, such as `garden.toggle`, works only in that pane.
`w` is the `Workbench`, which holds the panes.
"""

from functools import partial
from sys import maxsize

from garden_tui.tui.keymap import Action
from garden_tui.tui.workbench import Bindings

_move = partial(Action, is_instant=True)
_newer = partial(Action, gives_way=True)

BINDINGS: Bindings = {
    _newer("garden.next_tab", "]", "Show the next tab", "tab"): lambda w: w.garden.turn(1),
    _newer("garden.previous_tab", "[", "Show the previous tab"): lambda w: w.garden.turn(-1),
    Action("garden.toggle", "space", "Switch the part, plugin or marked rows on or off", "on/off"):
        lambda w: w.garden.toggle(),
    Action("garden.off_here", "o", "Switch off for me, here only", "off here"):
        lambda w: w.garden.toggle(local=True),
    Action("garden.add", "a", "Add an agent from the library", "add"):
        lambda w: w.agent_forms.add(),
    Action("garden.create", "c", "Create an agent", "create"): lambda w: w.agent_forms.create(),
    _newer("garden.feedback", "t", "Tell the agent what it got wrong, as a note in its prompt"):
        lambda w: w.agent_forms.feedback(),
    Action("garden.remove", "d", "Remove the agent or the marked rows", "remove"):
        lambda w: w.agent_forms.remove(),
    Action("garden.mark", "v", "Mark or unmark the row", "mark"): lambda w: w.garden.mark(),
    Action("garden.sort", "s", "Sort by the next order, such as tokens or calls", "sort"):
        lambda w: w.garden.sort(),
    Action("garden.tune", "p", "Set the agent's priority and commands", "priority"):
        lambda w: w.agent_forms.tune(),
    Action("garden.move", "m", "Move or copy the agent to another scope", "move"):
        lambda w: w.agent_forms.move(),
    Action("garden.fix", "f", "Queue a fix for the part"):
        lambda w: w.garden.fix(w.queue.go_to),
    Action("garden.import", "i", "Import agents from a file or folder"):
        lambda w: w.agent_forms.import_(),
    Action("garden.export", "x", "Export the agent to a file"): lambda w: w.agent_forms.export(),
    Action("garden.absorb", "b", "Absorb the agent into an expert"):
        lambda w: w.agent_forms.absorb(),
    _newer("expertise.accept", "y", "Accept the check that is suggested for the rule",
           "accept check"): lambda w: w.check_keys.accept(),
    _newer("expertise.check", "C", "Write, edit or drop the check of the entry or rule", "check"):
        lambda w: w.check_keys.write(),
    _newer("expertise.add", "n", "Add a new entry here", "new"): lambda w: w.entry_keys.add(),
    _newer("expertise.reword", "w", "Reword the entry", "reword"): lambda w: w.entry_keys.reword(),
    _newer("expertise.retire", "d", "Retire the entry, and say why", "retire"):
        lambda w: w.entry_keys.retire(),
    _newer("expertise.move", "m", "Move the entry to another section, expert or file", "move"):
        lambda w: w.entry_keys.move(),
    _newer("expertise.merge", "M", "Merge another entry into this one", "merge"):
        lambda w: w.entry_keys.merge(),
    _newer("expertise.resolve", "x", "Mark the known issue as resolved", "resolve"):
        lambda w: w.entry_keys.resolve(),
    Action("expertise.pick", "p", "Keep this side of a conflict"): lambda w: w.expertise.pick(),
    Action("expertise.follow", "o", "Follow the entry's see_also link"):
        lambda w: w.expertise.follow(),
    Action("expertise.create", "c", "Create an expert", "create"): lambda w: w.expertise.create(),
    Action("expertise.team", "t", "Give the expert its team of agents", "team"):
        lambda w: w.expertise.add_team(),
    Action("expertise.adopt", "a", "Adopt: make its improve agent submit proposals"):
        lambda w: w.expertise.adopt(),
    Action("expertise.split", "s", "Split the expert: choose the entries and a name"):
        lambda w: w.slimming.split(),
    _newer("expertise.consolidate", "f", "Fit the budget: propose what the expert can do without",
           "shorten"):
        lambda w: w.slimming.consolidate(),
    Action("expertise.convert", "v", "Convert an embedded expert to YAML"):
        lambda w: w.expertise.convert(),
    Action("insights.domain", "d", "Show one domain, or the whole repository", "domain"):
        lambda w: w.insights.choose_domain(),
    Action("insights.create", "c", "Create the missing expert under the cursor"):
        lambda w: w.insights.create_expert(),
    _newer("insights.rescue", "y", "Rescue the dropped candidate into the queue", "rescue"):
        lambda w: w.insights.rescue(),
    Action("queue.accept", "y", "Accept the item, or the marked ones", "accept"):
        lambda w: w.queue.accept(),
    Action("queue.decline", "n", "Decline; it returns only with new evidence", "decline"):
        lambda w: w.queue.refuse("declined"),
    Action("queue.never", "x", "Never propose this again", "never"):
        lambda w: w.queue.refuse("never"),
    Action("queue.more", "?", "Tell me more", "more"):
        lambda w: w.queue.more() if w.queue.value else w.menus.help(),
    _newer("queue.mark", "v space", "Mark or unmark the item, to decide on several", "mark"):
        lambda w: w.queue.mark(),
    _newer("queue.mark_all", "V", "Mark or unmark all that show"): lambda w: w.queue.mark_all(),
    _newer("queue.commit_all", "m", "Commit all that was accepted, with a message to edit",
           "commit all"): lambda w: w.sitting.commit(),
    _newer("queue.part", "p", "Accept it in only some of its files", "part"):
        lambda w: w.sitting.accept_part(),
    _newer("queue.refused", "u", "Show past refusals, and take one back", "refused"):
        lambda w: w.sitting.show_refusals(),
    Action("queue.target", "t", "Choose another target", "target"): lambda w: w.queue.retarget(),
    Action("queue.commit", "c", "Accept and commit", "commit"): lambda w: w.queue.commit(),
    _newer("queue.check", "C", "Write, edit or drop the item's check", "check"):
        lambda w: w.queue.write_check(),
    Action("queue.explain", "w", "Decide, and say why"): lambda w: w.queue.explain(),
    _newer("doctor.fix", "f", "Fix it, wherever it has the same cause", "fix"):
        lambda w: w.doctor.fix(),
    _newer("doctor.dismiss", "x", "Dismiss the finding or group for good, or bring it back",
           "dismiss"): lambda w: w.doctor.dismiss(),
    _newer("doctor.queue", "y", "Queue all the repairs, to review them there", "queue all"):
        lambda w: w.doctor.queue_repairs(),
    Action("edit", "e", "Open the editor here; in the queue, saving rewords and accepts", "edit"):
        lambda w: w.active.edit(),
    Action("undo", "z", "Undo the last change or decision", "undo"): lambda w: w.queue.undo(),
    Action("reflect", "r", "Reflect on the history, and fill the queue", "reflect"):
        lambda w: w.insights.reflect(),
    Action("filter", "/", "Filter the pane; in the garden also by tech:NAME and command:NAME",
           "filter"): lambda w: w.start_filter(),
    Action("ask", "A", "Ask: search every entry", "ask"): lambda w: w.expertise.ask(),
    Action("suggest", "S", "Suggest agents and checks for this project"):
        lambda w: w.queue.suggest(),
    _newer("rules", "R", "Rules: go to the one that is broken most"):
        lambda w: w.expertise.go_to_rules(),
    _newer("hook", "H", "Install or remove the Claude Code hook that holds Claude to the checks"):
        lambda w: w.expertise.hook.open(),
    Action("doctor", "D", "Doctor: work through what is broken or no longer true"):
        lambda w: w.doctor.open(),
    _newer("welcome", "W", "Start here: show the three things most worth doing"):
        lambda w: w.start_here(),
    Action("log", "L", "Show the log of changes"): lambda w: w.reports.log(),
    Action("theme", "T", "Choose a theme"): lambda w: w.menus.theme(),
    Action("share", "", "Share refusals with the team from now on"): lambda w: w.reports.share(),
    Action("share_earlier", "", "Share refusals with the team, the earlier ones too"):
        lambda w: w.reports.share(earlier=True),
    Action("report", "", "Show the improvement report"): lambda w: w.reports.improvement(),
    Action("stats", "", "Show the growth metrics"): lambda w: w.reports.stats(),
    Action("route", "", "Route a request to an expert's agents"): lambda w: w.reports.route(),
    Action("backtest", "", "Backtest the miners on this history"): lambda w: w.reports.backtest(),
    _move("earlier", "[", "Show the reflector's previous iteration"): lambda w: w.insights.step(-1),
    _move("later", "]", "Show the reflector's next iteration"): lambda w: w.insights.step(1),
    _move("pane_1", "1", "Go to the garden pane"): lambda w: w.pane("garden").focus(),
    _move("pane_2", "2", "Go to the expertise pane"): lambda w: w.pane("expertise").focus(),
    _move("pane_3", "3", "Go to the insights pane"): lambda w: w.pane("insights").focus(),
    _move("pane_4", "4", "Go to the queue pane"): lambda w: w.pane("queue").focus(),
    _move("next_pane", "tab", "Go to the next pane"): lambda w: w.next_pane(1),
    _move("previous_pane", "shift+tab", "Go to the previous pane"): lambda w: w.next_pane(-1),
    _move("down", "j down", "Move down"): lambda w: w.active.move(1),
    _move("up", "k up", "Move up"): lambda w: w.active.move(-1),
    _move("page_down", "pagedown", "Move down a page"): lambda w: w.active.move_pages(1),
    _move("page_up", "pageup", "Move up a page"): lambda w: w.active.move_pages(-1),
    _move("first", "g home", "Move to the first row"): lambda w: w.active.move(-maxsize),
    _move("last", "G end", "Move to the last row"): lambda w: w.active.move(maxsize),
    _move("fold", "enter space", "Open or close the row"): lambda w: w.active.fold(),
    _move("open", "l right", "Open the row"): lambda w: w.active.fold(True),
    _move("close", "h left", "Close the row, or go to its parent"): lambda w: w.active.fold(False),
    _move("detail_down", "J ctrl+d", "Scroll the detail down"): lambda w: w.scroll_detail(1),
    _move("detail_up", "K ctrl+u", "Scroll the detail up"): lambda w: w.scroll_detail(-1),
    _move("zoom", "+", "Zoom the detail, then the pane, then back"): lambda w: w.zoom(),
    _move("back", "escape", "Cancel the work, clear the filter and marks, or leave the doctor"):
        lambda w: w.back(),
    Action("palette", "ctrl+p", "Search all actions"): lambda w: w.menus.palette(w.perform),
    Action("help", "f1 ?", "Show the keys", "help"): lambda w: w.menus.help(),
    Action("quit", "q ctrl+c", "Quit", "quit", is_instant=True): lambda w: w.quit(),
}  # fmt: skip
ACTIONS = tuple(BINDINGS)
