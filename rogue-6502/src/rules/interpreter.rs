//! Runs the byte code that `script` defines.

use mos_attributes::hot;

use super::foresight::Rehearsal;
use super::pursuit::Pursuit;
use super::rule_cache::Position;
use super::{Request, World};
use crate::actor::{ALLY, ActorId, Field, Kind};
use crate::geometry::Cell;
use crate::hero::count_up;
use crate::level::SIGNAL_COUNT;
use crate::script::shorthand::{IS_ZERO, NEARER};
use crate::script::{self, ANY_STATE, Argument, END, Event, INHERIT, NOT, OR, Op, Var};
use crate::tables::{Column, Features, Flags, List, Traits};
use crate::text::{Message, Name, Sound};

impl World {
    /// Tries the owner's rules for `event`, and says whether one finished.
    #[hot]
    pub(super) fn run_rules(&mut self, event: Event) -> bool {
        (self.event, self.quarry) = (event, ActorId::HERO);
        let (me, other) = (self.me, self.other);
        let key = script::key(self.level.actors[(Field::State, me)], event);
        let in_any_state = key | ANY_STATE << 4;
        let Position { mut start, mut at } = match self.rule_cache.get(self.owner, key) {
            Some(position) => position,
            None => self.find_first_group(key),
        };
        // Each time round takes one group, or the ending of a behaviour.
        loop {
            let found = self.tables.code(start, at);
            if found >= INHERIT {
                let Some(inherited) = self.pass_ending(start, at) else {
                    return false;
                };
                (start, at) = (inherited, 0);
                continue;
            }
            at = at.wrapping_add(1);
            let end = self.tables.code(start, at);
            if found != key && found != in_any_state {
                at = end;
                continue;
            }
            at = at.wrapping_add(1);
            if self.failed_up_to != 0 {
                at = core::mem::take(&mut self.failed_up_to);
            } else if at == end {
                return true;
            }
            while at != end {
                let mut next = end;
                if self.tables.code(start, at) == OR {
                    at = at.wrapping_add(1);
                    next = self.tables.code(start, at);
                    at = at.wrapping_add(1);
                }
                if self.run_rule(start, at, next) {
                    self.effort.spend_in_place(next / 4 + 2);
                    return true;
                }
                (self.me, self.other, self.quarry) = (me, other, ActorId::HERO);
                at = next;
            }
        }
    }

    /// Finds the owner's first group that answers `key`, or else the end of its rules.
    #[inline(never)]
    fn find_first_group(&mut self, key: u8) -> Position {
        let mut start = self.tables.behaviour(self.owner);
        loop {
            let at = self.tables.find_group(start, key);
            if self.tables.code(start, at) >= INHERIT
                && let Some(inherited) = self.pass_ending(start, at)
            {
                start = inherited;
                continue;
            }
            self.rule_cache.set(self.owner, key, Position { start, at });
            return Position { start, at };
        }
    }

    /// Pays for a behaviour that has been read to its ending, and returns the one to go on with.
    #[hot]
    fn pass_ending(&mut self, start: u16, at: u8) -> Option<u16> {
        self.effort.spend(at / 4 + 1);
        let byte = |further| self.tables.code(start, at.wrapping_add(further));
        let stops =
            byte(0) == END || self.effort.is_exhausted() && self.rehearsal == Rehearsal::Off;
        (!stops).then(|| u16::from_le_bytes([byte(1), byte(2)]))
    }

    /// Does the operations from `at` up to `end`, and says whether the rule finished.
    fn run_rule(&mut self, start: u16, mut at: u8, end: u8) -> bool {
        while at < end {
            let byte = self.tables.code(start, at);
            let op = byte & !NOT;
            at = at.wrapping_add(1);
            let holds = if op >= IS_ZERO {
                self.hero[Var(op - IS_ZERO)] == 0
            } else {
                let (mut target, mut a, mut b) = (Var(0), 0, 1);
                'holds: {
                    if op >= Op::FIRST_WITH_OPERAND {
                        (target, a, at) = self.operand(start, at);
                        if op >= Op::FIRST_WITH_TWO_OPERANDS {
                            if op == NEARER {
                                break 'holds self.distance() < a;
                            }
                            (_, b, at) = self.operand(start, at);
                            // Calling `perform` would cost more than comparing.
                            if op == Op::Equal as u8 {
                                break 'holds a == b;
                            } else if op == Op::Less as u8 {
                                break 'holds a < b;
                            }
                        }
                    }
                    self.perform(op, target, a, b)
                }
            };
            if holds != (byte < NOT) {
                // A miss still uses up the attacker's turn.
                return op == Op::Attack as u8;
            }
        }
        true
    }

    /// The operand at `at`: its variable if it is one, its value, and where it ends.
    #[inline(always)]
    fn operand(&self, start: u16, mut at: u8) -> (Var, u8, u8) {
        let first = self.tables.code(start, at);
        at = at.wrapping_add(1);
        let argument = match Argument::short(first) {
            Some(argument) => argument,
            None => {
                let second = self.tables.code(start, at);
                at = at.wrapping_add(1);
                Argument::long(first, second)
            }
        };
        match argument {
            Argument::Number(number) => (Var(number), number, at),
            Argument::Variable(var @ Var(..Var::HERO_COUNT)) => (var, self.hero[var], at),
            Argument::Variable(var) => (var, self.variable(var), at),
        }
    }

    /// One that is not the hero's.
    #[inline(never)]
    fn variable(&self, var: Var) -> u8 {
        let (actors, me) = (&self.level.actors, self.me);
        match var {
            Var::DISTANCE => self.distance(),
            Var::HEALTH => actors[(Field::Health, me)],
            Var::TIMER => actors[(Field::Timer, me)],
            Var::PARAM => actors[(Field::Param, me)],
            Var::FACING => actors.facing(me).0,
            Var::SIGNAL => self.level.signals[self.my_channel()],
            Var::X => actors[(Field::X, me)],
            Var::Y => actors[(Field::Y, me)],
            Var::KIND => self.owner.0,
            Var::POWER => self.tables.get(Column::Power, self.owner),
            Var::WORTH => self.tables.get(Column::Worth, self.owner),
            Var::ALLY => actors.is_ally(me).into(),
            Var::STATE => actors.state(me),
            Var::GROUND => actors.kind(self.ground(self.my_cell())).0,
            Var(column) if column < Var::PLACE_COLUMNS.end => {
                let column = self.tables.string(List::Sounds, column);
                *column.get(usize::from(self.hero[Var::GOAL])).unwrap_or(&0)
            }
            // What has vanished since it acted must not pass for the hero.
            _ if actors.is_free(self.other) => u8::MAX,
            _ => actors.kind(self.other).0,
        }
    }

    fn assign(&mut self, var: Var, value: u8) {
        let me = self.me;
        match var {
            Var(..Var::HERO_COUNT) => {
                self.hero[var] = value;
                if usize::from(var.0) < Var::EFFECTS.end {
                    (self.report.hero_changed, self.may_have_effects) = (true, true);
                }
                self.queue.waiting |= var <= Var::MAX_HP;
            }
            Var::HEALTH => self.level.actors[(Field::Health, me)] = value,
            Var::TIMER => self.level.actors[(Field::Timer, me)] = value,
            Var::PARAM => self.level.actors[(Field::Param, me)] = value,
            Var::FACING => self.level.actors[(Field::Facing, me)] = value & 3,
            Var::ALLY => self.set_ally(value != 0),
            Var::LEVEL_LIGHT => self.level.light = value,
            _ => self.level.signals[self.my_channel()] = value,
        }
    }

    fn my_channel(&self) -> usize {
        usize::from(self.level.actors[(Field::Param, self.me)] % SIGNAL_COUNT)
    }

    /// Does one operation, and says whether it succeeded. `b` is 1 if it has no such operand.
    #[inline(never)]
    fn perform(&mut self, op: u8, target: Var, a: u8, b: u8) -> bool {
        let Some(op) = Op::decode(op) else {
            return false;
        };
        if self.effort.is_exhausted()
            && let Some(outcome) = self.rehearse(op, a)
        {
            return outcome;
        }
        match op {
            Op::Next => return false,
            Op::Less => return a < b,
            Op::Equal => return a == b,
            Op::Seen => return self.is_lit(self.my_cell()),
            Op::Sees => return self.hero[Var::INVISIBILITY] == 0 && self.is_lit(self.my_cell()),
            Op::Grounded if self.other == ActorId::HERO => return self.hero[Var::LEVITATION] == 0,
            Op::Grounded => return !self.traits(self.other).contains(Traits::FLIES),
            Op::Covered => {
                self.other = self.level.top(self.my_cell());
                return self.other != self.me;
            }
            Op::Front if self.tables.is_format_1() => {
                self.other = self.level.top(self.cell_ahead(self.me));
            }
            Op::Front => self.other = self.meet(self.cell_ahead(self.me)),
            Op::Swap => (self.me, self.other) = (self.other, self.me),
            Op::Approach => return self.go(Pursuit::Approach),
            Op::Chase => return self.go(Pursuit::Chase),
            Op::Flee => return self.go(Pursuit::Flee),
            Op::Forward => {
                return self.steps_plainly_ahead(self.me)
                    || !self.shuns(self.me, self.level.top(self.cell_ahead(self.me)))
                        && self.step(self.me);
            }
            Op::Shove => {
                self.level.actors[(Field::Facing, self.other)] =
                    self.level.actors.facing(self.me).0;
                return self.step(self.other);
            }
            Op::Attack => return self.attack(),
            Op::Teleport => return self.teleport(),
            Op::Warp => return self.warp(),
            Op::Vanish => self.remove(self.me),
            Op::Take => return self.take(),
            Op::Reveal => self.reveal(),
            Op::Identify => self.identify_inventory(),
            Op::Hostile => return self.is_hostile(self.other),
            Op::Touch => self.touch(self.other),
            Op::Exchange => return self.exchange(),
            Op::Spread => self.spread(),
            Op::Enemy => return self.find_quarry(Kind::HERO, a),
            Op::Nearest => return self.find_quarry(Kind(a), b),
            Op::Warn => self.mark_around(a),
            Op::Fly => self.fly(a, b),
            Op::Chance => return self.hero.rng.chance(a),
            Op::After => {
                let timer = &mut self.level.actors[(Field::Timer, self.me)];
                *timer = timer.saturating_add(1);
                if *timer < a {
                    return false;
                }
                *timer = 0;
            }
            Op::Every => return is_multiple(self.hero[Var::BEAT], a),
            Op::Aim => return self.aim(a),
            Op::Has => return self.hero.pocket_of(Kind(a)).is_some(),
            Op::Give | Op::GiveMany => return b == 0 || self.give(Kind(a), b),
            Op::Page => self.show_page(Message(a), b),
            Op::Lose => return self.lose(Kind(a)),
            Op::Goto => {
                let state = &mut self.level.actors[(Field::State, self.me)];
                *state = *state & ALLY | a;
                self.level.actors[(Field::Timer, self.me)] = 0;
                if self.flags(self.me).contains(Flags::STATE_TILES)
                    || self.features(self.me).contains(Features::SLEEPS)
                {
                    self.mark_cell_changed(self.my_cell());
                }
            }
            Op::Become => return self.turn_into(Kind(a)),
            Op::Spawn => return self.spawn(Kind(a)),
            Op::Drop => return self.drop_here(Kind(a)),
            Op::Glide => return self.glide(Kind(a)),
            Op::Say => self.say_of(Message(a), self.owner),
            Op::Sound => self.report.sound = Sound(a),
            Op::Score => count_up(&mut self.hero.points, a),
            Op::Travel | Op::Puzzle => {
                self.request = if op == Op::Travel {
                    Request::Travel
                } else {
                    Request::Puzzle
                };
                self.request_number = a;
                self.requester = self.me;
            }
            Op::Set if !self.equip(target, Kind(b)) => return false,
            Op::Set => self.assign(target, b),
            Op::Add => self.assign(target, a.saturating_add(b)),
            Op::Subtract => self.assign(target, a.saturating_sub(b)),
            Op::Roll => {
                let roll = self.hero.rng.below(b);
                self.assign(target, roll);
            }
            Op::Hurt => {
                let cause = if b == 0 {
                    Name::of(self.owner)
                } else {
                    Name::other(b)
                };
                self.wound(self.other, a, cause);
            }
            Op::Shoot => self.shoot(a, b),
            Op::Blast => self.blast(a, b),
            Op::MoveTo => return self.jump(Cell { x: a, y: b }),
        }
        true
    }

    fn go(&mut self, pursuit: Pursuit) -> bool {
        self.effort.spend(2);
        self.pursue(pursuit)
    }

    pub(super) fn my_cell(&self) -> Cell {
        self.level.actors.cell(self.me)
    }
}

/// `u8::is_multiple_of`, without dividing by the commonest factors.
#[inline(never)]
pub(super) fn is_multiple(number: u8, factor: u8) -> bool {
    match factor {
        2 | 4 => number & factor.wrapping_sub(1) == 0,
        _ => number.is_multiple_of(factor),
    }
}
