"""The reflector's numbers: thresholds decide what is proposed, and weights in what order."""

# Thresholds. A "bound" is `Tally.bound`: a cautious estimate of how often a rule holds.
WINDOW = 5000  # the latest commits that are mined
MAX_ITERATIONS = 5  # after which a run stops, settled or not
CAP = 15  # proposals from one run
FLOOR = 0.3  # the least rank for which a mined candidate is proposed
FIRST_FEW, LOW_FLOOR = 4, 0.22  # so many proposals need only this rank
MOST_EVIDENCE, MOST_COUNTER = 8, 4  # citations for a candidate, and against it
RETOLD = 0.7  # an entry with this share of a lesson's keywords already tells it
STEPS = 4  # the entries before one, which may say what it is about
STRONGER = 0.1  # the gain in confidence that brings a declined habit back

MOST_AREAS = 6  # the busiest folders that get a domain of their own
AREA_COMMITS, AREA_SHARE = 3, 0.04  # the least number and share of commits in such a folder
BUSIEST = 10  # an area has an expert when most of so many of its busiest files do

SUPPORT = 3  # the fewest commits, files or replacements that make a pattern
RECENT, RECENT_SHARE = 8, 0.75  # a link's latest trials, and the share that must keep it
MOST_NAMES = 5  # files on one side of a rule, so that it stays readable
JOINT_COMMITS = 5  # a link's latest commits, which are read for its reason
COPIES = 0.9  # files that share this much of their lines are copies
PAIR_BOUND, PAIR_SHARE = 0.54, 0.8  # the least for files that change together
RECIPE_BOUND = 0.5  # the least for a recipe, unless its registry is long and complete:
LONG_LIST, COMPLETE = 8, 0.9  # it has so many entries, for this share of the files
STANDING_LIST = 6  # the fewest entries of a complete list that needs no history
DORMANT = 2 * 365 * 86400  # seconds without an addition, after which a list needs no rule
FEW, CROWD = 5, 12  # with fewer cases, one of them must have at most so many files
RECIPE_SHARE = 0.6  # of a recipe's latest trials must keep it; the others caught up later
LISTED, LISTED_SAMPLE = 0.75, 60  # a registry names this share of a sample of so many files
MOST_MENTIONS = 40  # lines with a file's name that are searched for its entry

MOST_FIXES = 15  # the latest fixes, and reverts, that become candidates
FIX_FILES = 2  # the most that a fix may change
FRAGMENT = 3  # a sentence of so few words is not quoted
SAME_MATTER = 0.6  # fixes whose subjects are this similar mend the same mistake
SWAP_COMMITS = 40  # the latest that announce a migration are read
SWAP_FILES = 60  # a commit with more files is not read

HABIT_WINDOW, HABIT_SAMPLE = 1000, 100  # the commits searched for a habit, and its cases counted
HABIT_CASES = 20  # the fewest that make a habit; it must hold in so many of the latest too
HABIT_SHARE = 0.8  # of a habit's cases must keep it
CHANGELOG_SHARE = 0.6  # lower, since users see only some changes
SCOPED_SHARE = 1 / 3  # with more subjects that have a scope, the advice shows one
MOST_TYPES = 6  # the most that the advice on subjects names
USAGE_DRIFT = 10  # percentage points by which an `observed_usage` must be off
RECURRING = 2  # sessions that must show a correction, a cure or a wrong path in the instructions
HABITUAL = 3  # the same for a request, or for a failure that no session cured
LINTED, MOST_LINT_RULES = 5, 4  # the same for a lint rule, and how many of those are proposed
MISSED_PER_FIND = 4  # more sessions than this must miss a path, for each that found it

GATE_AREAS, GATE_COMMANDS = 3, 4  # the most folders with a lesson on lint, and commands in each
GATE_LENGTH = 90  # characters: nobody types a longer command
GATE_BANS = 4  # the most replacements in the line on what a linter bans
GATE_FRAGMENTS = 5  # of the latest commits must add a fragment, for its tool to be in use
GATE_SUITES = 6  # with more suites beside the usual one, none is named
GATE_TAG_SHARE = 0.8  # of CI's `go` commands must pass a build tag
GATE_COVERAGE = 90  # the least threshold, in percent, that a change is likely to miss
GATE_PYTHON_SHARE = 0.15  # of the files, for the oldest Python to matter
MOST_GENERATORS, MOST_OUTPUTS = 4, 6  # lessons on generated files, and the names in one
SCAFFOLD_AGE = 50  # commits after which files that were generated only once count as a scaffold
GENERATED_WINDOW = 1500  # the latest commits, one of which must have changed a generator's files
JOINT_CHANGES, SOURCE_LIKENESS = 6, 0.6  # commits that a source shares with its output; their share
MOST_HABITS = 2  # lessons on what siblings share
KIND_FILES, KIND_SAMPLE = 20, 50  # the fewest files that make a kind, and how many are read
NEARLY_ALL, FOLLOWERS = 0.9, 10  # the least share, and number, of cases that follow their siblings
WRAPPER_SHARE, WRAPPER_USERS = 0.85, 20  # the same, for files that use a wrapper
HELPER_SHARE = 0.75  # of shell tests use their helpers: lower, since some check only an exit code

LATELY, BREAKS = 6, 3  # an accepted rule comes back if its latest trials hold so many breaks
HELD_PER_BREAK = 3  # a part of it with this record is kept
MOST_JUDGED = 200  # later commits whose patches are read to judge a rule

# Base ranks: where each sort of candidate starts.
FIX_RANK = 0.5  # a commit's account of a bug
REVERT_RANK = 0.7  # something that was tried, and failed
MIGRATION_RANK = 0.6  # a subject says "use X instead of Y"
NAMING_RANK = 0.55  # how subjects are written
PREFIX_RANK = 0.7  # a prefix that no newcomer would guess
CHANGELOG_RANK = 0.9  # applies to most changes
USAGE_RANK = 0.6  # an `observed_usage` to refresh
RETIREMENT_RANK = 0.8  # an accepted rule that keeps being broken
STANDING_RANK, CORRECTION_RANK = 0.7, 0.5  # a person's words, meant to last or only repeated
CURE_RANK, MISSING_RANK = 0.6, 0.6  # a set-up error that recurs, and a path that is not there
REQUEST_RANK, LINT_RANK = 0.55, 0.3  # a chore often asked for, and a lint rule often broken
GATE_RANK, AREA_GATE_RANK = 0.95, 0.7  # what CI holds every change to, or those in one folder
TEST_GATE_RANK, SUITES_RANK = 0.9, 0.6  # the task for the tests, and further suites
POLICY_RANK, OLDEST_RUNTIME_RANK = 0.85, 0.65  # what else CI demands
BAN_RANK, GUIDE_RANK = 0.8, 0.75  # what a linter bans, and what the contributors' guide asks for
START_RANK = 0.8  # how to set up and build, where there are no instructions
GENERATED_RANK = 0.85  # a file that a command writes
SELDOM_GENERATED = 0.4  # taken off that, divided by one more than its recent changes
SIBLING_RANK = 0.55  # what nearly all files of a kind share
MODEL_RANK = 0.5  # a model's lesson

# Factors on a rank: 1 is neutral.
VARIETY = 0.9  # for each better candidate from the same source
OLDEST = 0.4  # what is left of very old evidence
AGEING = 900  # commits in which evidence loses about two thirds of the rest
REGISTRY = 1.2  # a recipe whose target lists the files today
REGISTRY_AGEING = 0.5  # the power of its freshness: the list shows that it still holds

# Terms added to a rank, or to a factor on it: 0 is neutral.
WITH_REASON = 0.05  # a person's rule that says why
SESSION, MOST_HEARD = 0.04, 0.95  # for each further session that shows a rule, up to this rank
CITATION, MOST_CITATIONS = 0.05, 4  # for each quotation that a model gives, up to so many
SAME_SOURCE = 0.08  # likeness to a decided proposal from the same miner
SAME_FILES = 0.1  # likeness to one about the same files
SAME_WORDS = 0.25  # likeness to one whose `--reason` shares a word with the candidate
VERDICTS = {"accepted": 0.5, "declined": -1.0, "never": -1.5}  # each multiplies the likeness
LEAST_TASTE, MOST_TASTE = 1 / 3, 1.5  # limits of the factor that all decisions add up to
