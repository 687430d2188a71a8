//! The conditions and actions. docs/design.md says how to add one.

use super::Format;

/// What a pack writes for an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Number,
    /// A variable to change.
    Target,
    /// Something by its name, or a variable that is proved to hold such a thing.
    Named(Need),
    /// One of my states.
    State,
    Tile,
    /// A cause of death in quotes, or nothing for the rule's owner.
    Cause,
}

/// What the engine trusts a value to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A kind that is only compared, so any value is safe.
    Kind,
    /// A kind that is neither static nor the hero, for the operation to bring about.
    Changeable,
    /// The same, or from format 2 on, terrain that is not solid.
    Placeable,
    /// A kind that is no wall, so that nothing glides out of the level.
    Track,
    /// A kind or 0.
    Equipment,
    Message,
    Sound,
    Level,
    Puzzle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Sure,
    /// Failure moves on to the next rule.
    MayFail,
    FailureEndsEvent,
}

/// Where an operation can be done, or an event can come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Also at the start of a run, before there is a level.
    Anywhere,
    Level,
}

/// How much an operation matters to the search for a way through a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Impact {
    /// It changes nothing that the search looks at.
    Idle,
    Changes,
    /// A level may be impossible without it, so a fault in its rule calls the search off.
    OpensWays,
}

/// What the checks and the solver must know that an operation does. `a` is its first operand and
/// `b` its second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It succeeds if `a` < `b`.
    TestsLess,
    /// It succeeds if `a` = `b`.
    TestsEqual,
    /// Variable `a` becomes `b`.
    Copies,
    /// Variable `a` becomes a number no lower than it was.
    Raises,
    /// Variable `a` becomes any number.
    MayLower,
    SwapsActors,
    /// `other` becomes an actor of any kind.
    FindsOther,
    /// I go to state `a`.
    EntersState,
    /// I turn into kind `a`.
    Transforms,
    /// An actor of kind `a` appears, and becomes `other`.
    Creates,
    RemovesMe,
    /// Kind `a` goes into the inventory.
    GainsItem,
    /// The rule's owner goes into the inventory.
    GainsOwner,
    /// Something leaves the inventory, and so may cease to be equipped.
    LosesItem,
    /// It fails unless the inventory holds kind `a`, which makes that a key.
    AsksForItem,
    /// An item that does this when used is worth trying as a weapon.
    MayHarm,
    /// A mechanism that does this each turn goes through the same states again and again.
    Cycles,
    /// A mechanism that does this each turn is a timer.
    CountsTurns,
}

#[derive(Clone, Copy, Debug)]
pub struct OpSpec {
    pub op: Op,
    pub word: &'static str,
    pub since: Format,
    pub operands: &'static [Operand],
    pub outcome: Outcome,
    pub scope: Scope,
    pub impact: Impact,
    pub effects: &'static [Effect],
}

macro_rules! operations {
    ($(
        $(#[$doc:meta])*
        $name:ident = $word:literal, $since:literal, [$($operand:ident $(($need:ident))?),*],
            $outcome:ident, $scope:ident, $impact:ident, [$($effect:ident),*];
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Op { $($(#[$doc])* $name,)* }

        impl Op {
            /// In the order of the variants.
            pub const ALL: &[OpSpec] = &[$(OpSpec {
                op: Self::$name,
                word: $word,
                since: Format($since),
                operands: &[$(Operand::$operand $((Need::$need))?),*],
                outcome: Outcome::$outcome,
                scope: Scope::$scope,
                impact: Impact::$impact,
                effects: &[$(Effect::$effect),*],
            },)*];

            #[inline(always)]
            pub fn decode(byte: u8) -> Option<Self> {
                match byte {
                    $(_ if byte == Self::$name as u8 => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

// Variant = word, format that brought it, operands, outcome, scope, impact, effects;
//
// The rows are in order of their number of operands, which the engine tells from the op. No save
// holds an op, so a new row can go anywhere in its group.
operations! {
    /// Always fails, so that later rules are tried too.
    Next = "next", 1, [], MayFail, Anywhere, Idle, [];
    /// The hero can see my cell.
    Seen = "seen", 1, [], MayFail, Level, Idle, [];
    /// As `Seen`, and the hero is not invisible.
    Sees = "sees", 1, [], MayFail, Level, Idle, [];
    /// `other` neither flies nor levitates.
    Grounded = "grounded", 1, [], MayFail, Level, Idle, [];
    /// Something lies or stands on me. The top one becomes `other`.
    Covered = "covered", 1, [], MayFail, Level, Changes, [FindsOther];
    /// Whatever is on top of the cell I face becomes `other`.
    Front = "front", 1, [], Sure, Level, Changes, [FindsOther];
    /// Exchanges `me` and `other`. `KIND`, `POWER` and `WORTH` stay those of the rule's owner.
    Swap = "swap", 1, [], Sure, Level, Changes, [SwapsActors];
    /// I move one cell straight at my quarry. Fails if walls or hazards are in the way.
    Approach = "approach", 1, [], MayFail, Level, Changes, [];
    /// I move one cell after my quarry, round corners and obstacles.
    Chase = "chase", 1, [], MayFail, Level, Changes, [];
    /// I move one cell away from my quarry. Fails if cornered.
    Flee = "flee", 1, [], MayFail, Level, Changes, [];
    /// I move one cell the way I face. Fails at a hazard, or at something solid, which gets `Bump`.
    Forward = "forward", 1, [], MayFail, Level, Changes, [];
    /// Pushes `other` one cell the way I face, even into a hazard. Fails if that is blocked.
    Shove = "shove", 1, [], MayFail, Level, OpensWays, [];
    /// I strike `other`. A miss ends the event here.
    Attack = "attack", 1, [], FailureEndsEvent, Level, Changes, [];
    /// I jump to a random free cell of floor, of the first three kinds.
    Teleport = "teleport", 1, [], MayFail, Level, Changes, [];
    /// `other` jumps to the next actor of my kind and param. Fails if that is covered.
    Warp = "warp", 1, [], MayFail, Level, OpensWays, [];
    /// I leave the level.
    Vanish = "vanish", 1, [], Sure, Level, OpensWays, [RemovesMe];
    /// I go into the inventory: `param` of me, or else `worth`, or else one. Fails if it is full.
    Take = "take", 1, [], MayFail, Level, OpensWays, [GainsOwner, RemovesMe];
    /// The hero learns the layout of the level.
    Reveal = "reveal", 1, [], Sure, Level, Changes, [];
    /// The hero learns what everything in the inventory is.
    Identify = "identify", 1, [], Sure, Anywhere, Changes, [];
    /// `other` is a monster, and no ally.
    Hostile = "hostile", 2, [], MayFail, Level, Idle, [];
    /// `other` gets `Touch`.
    Touch = "touch", 2, [], Sure, Level, OpensWays, [];
    /// `other` and I change places. Fails if either is static.
    Exchange = "exchange", 2, [], MayFail, Level, OpensWays, [];
    /// Terrain beside me that is fuel becomes my kind, and what is on top there gets `Touch`.
    Spread = "spread", 2, [], Sure, Level, Changes, [];

    /// Succeeds `a` times in 100.
    Chance = "chance", 1, [Number], MayFail, Anywhere, Idle, [];
    /// Adds 1 to my timer. On reaching `a`, succeeds and clears it.
    After = "after", 1, [Number], MayFail, Level, Changes, [CountsTurns];
    /// The beat is a multiple of `a`.
    Every = "every", 1, [Number], MayFail, Level, Idle, [Cycles];
    /// My quarry is in my row or column, at most `a` cells away. I turn that way.
    Aim = "aim", 1, [Number], MayFail, Level, Changes, [];
    /// The inventory holds kind `a`.
    Has = "has", 1, [Named(Kind)], MayFail, Anywhere, Idle, [AsksForItem];
    /// Puts one of kind `a` in the inventory. Fails if it is full.
    Give = "give", 1, [Named(Changeable)], MayFail, Anywhere, OpensWays, [GainsItem];
    /// Takes one of kind `a` from the inventory. Fails if there is none.
    Lose = "lose", 1, [Named(Kind)], MayFail, Anywhere, OpensWays, [AsksForItem, LosesItem];
    /// I go to state `a`, with my timer cleared.
    Goto = "goto", 1, [State], Sure, Anywhere, Changes, [EntersState];
    /// I turn into dynamic kind `a`, with its hit points, in state 0. Param and facing stay.
    Become = "become", 1, [Named(Placeable)], MayFail, Level, OpensWays, [Transforms];
    /// A new actor of dynamic kind `a` appears on bare floor beside me, and becomes `other`.
    /// Fails with no such cell or no free ID.
    Spawn = "spawn", 1, [Named(Placeable)], MayFail, Level, Changes, [Creates, MayHarm];
    /// As `Spawn`, but in my own cell, beneath anything solid. Fails if I am static.
    Drop = "drop", 1, [Named(Placeable)], MayFail, Level, OpensWays, [Creates, MayHarm];
    /// I move the way I face, with all that is on me, if kind `a` is on top there.
    Glide = "glide", 1, [Named(Track)], MayFail, Level, OpensWays, [Cycles];
    /// Shows message `a`, in which the subject is the rule's owner.
    Say = "say", 1, [Named(Message)], Sure, Anywhere, Idle, [];
    /// Plays sound `a`.
    Sound = "sound", 1, [Named(Sound)], Sure, Anywhere, Idle, [];
    /// Adds `a` points to the score.
    Score = "score", 1, [Number], Sure, Anywhere, Idle, [];
    /// The hero leaves for level `a`, counted from 0. Past the last level lies victory.
    Travel = "travel", 1, [Named(Level)], Sure, Level, OpensWays, [];
    /// The hero tries puzzle `a`. If it is solved, I get `Solved`.
    Puzzle = "puzzle", 1, [Named(Puzzle)], Sure, Level, Changes, [];
    /// The nearest creature of the other side within `a` cells becomes `other` and my quarry.
    Enemy = "enemy", 2, [Number], MayFail, Level, Changes, [FindsOther];
    /// Tile `a` shows around me until the next turn.
    Warn = "warn", 2, [Tile], Sure, Level, Idle, [];

    /// `a` < `b`.
    Less = "<", 1, [Number, Number], MayFail, Anywhere, Idle, [TestsLess];
    /// `a` = `b`.
    Equal = "=", 1, [Number, Number], MayFail, Anywhere, Idle, [TestsEqual];
    /// Variable `a` becomes `b`.
    Set = "set", 1, [Target, Number], Sure, Anywhere, Changes, [Copies];
    /// Variable `a` grows by `b`, up to 255.
    Add = "add", 1, [Target, Number], Sure, Anywhere, Changes, [Raises];
    /// Variable `a` shrinks by `b`, down to 0.
    Subtract = "subtract", 1, [Target, Number], Sure, Anywhere, Changes, [MayLower];
    /// Variable `a` becomes a random number below `b`.
    Roll = "roll", 1, [Target, Number], Sure, Anywhere, Changes, [MayLower];
    /// `other` loses `a` hit points, whatever it wears, to `Name::other(b)`, or with 0 to the owner.
    Hurt = "hurt", 1, [Number, Cause], Sure, Level, Changes, [];
    /// Tile `a` flies up to `b` cells the way I face, and strikes with `POWER`.
    Shoot = "shoot", 1, [Tile, Number], Sure, Level, Changes, [MayHarm];
    /// Everything else within `b` cells loses `POWER` hit points. Tile `a` shows around me.
    Blast = "blast", 1, [Tile, Number], Sure, Level, OpensWays, [MayHarm];
    /// I jump to cell `a`, `b`.
    MoveTo = "move_to", 1, [Number, Number], MayFail, Level, Changes, [];
    /// The nearest actor of kind `a` within `b` cells becomes `other` and my quarry.
    Nearest = "nearest", 2, [Named(Kind), Number], MayFail, Level, Changes, [FindsOther];
    /// Tile `a` flies up to `b` cells the way I face. What it ends at becomes `other` and my quarry.
    Fly = "fly", 2, [Tile, Number], Sure, Level, Changes, [FindsOther];
    /// Puts `b` of kind `a` in the inventory. Fails if not all fit. Packs write it as `give`.
    GiveMany = "give_many", 255, [Named(Changeable), Number], MayFail, Anywhere, OpensWays, [GainsItem];
    /// Shows message `a` until the player picks one of `b` answers. Then I get `Answer`.
    Page = "page", 255, [Named(Message), Number], Sure, Level, OpensWays, [];
}

impl Op {
    pub(crate) const FIRST_WITH_OPERAND: u8 = Self::first_with(1);
    pub(crate) const FIRST_WITH_TWO_OPERANDS: u8 = Self::first_with(2);

    pub const fn spec(self) -> &'static OpSpec {
        &Self::ALL[self as usize]
    }

    pub fn has(self, effect: Effect) -> bool {
        self.spec().effects.contains(&effect)
    }

    const fn first_with(operands: usize) -> u8 {
        assert!(
            Self::ALL.len() <= super::shorthand::IS as usize,
            "too many operations"
        );
        let (mut row, mut first) = (0, 0);
        while row < Self::ALL.len() {
            let count = Self::ALL[row].operands.len();
            assert!(count <= 2, "the interpreter reads two operands at most");
            if count < operands {
                assert!(first == row, "the rows must be in order of operands");
                first += 1;
            }
            row += 1;
        }
        first as u8
    }
}
