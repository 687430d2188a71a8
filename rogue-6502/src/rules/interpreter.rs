//! Does the operations of a rule, in the byte code that `script` defines.

use core::hint::cold_path;

use super::pursuit::Pursuit;
use super::{Request, World};
use crate::actor::{ALLY, ActorId, Field, Kind};
use crate::geometry::Cell;
use crate::hero::count_up;
use crate::level::SIGNAL_COUNT;
use crate::script::shorthand::{IS, IS_ZERO, NEARER};
use crate::script::{Argument, NOT, Op, Var};
use crate::tables::{Column, Features, Flags, List, Traits};
use crate::text::{Message, Name, Sound};

impl World {
    /// Does the operations from `at` up to `end`, and says whether the rule finished. The
    /// commonest are done here, since calling `perform` would cost more than they do.
    #[inline(always)]
    pub(super) fn run_rule(&mut self, start: u16, mut at: u8, end: u8) -> bool {
        while at < end {
            let byte = self.tables.code(start, at);
            at = at.wrapping_add(1);
            if byte >= IS_ZERO {
                let fails = match byte.checked_sub(IS_ZERO | NOT) {
                    Some(number) => self.hero[Var(number)] == 0,
                    None => self.hero[Var(byte - IS_ZERO)] != 0,
                };
                if fails {
                    return false;
                }
                continue;
            }
            let op = byte & !NOT;
            let holds = if op < Op::FIRST_WITH_OPERAND {
                match self.perform_common(op) {
                    Some(holds) => holds,
                    None => {
                        let holds = self.perform(op, 0, 0);
                        // A miss still uses up the attacker's turn.
                        if op == Op::Attack as u8 && holds != (byte < NOT) {
                            return true;
                        }
                        holds
                    }
                }
            } else {
                let a;
                (a, at) = self.operand(start, at, true);
                if op < Op::FIRST_WITH_TWO_OPERANDS {
                    match self.perform_common_with(op, a) {
                        Some(holds) => holds,
                        None => self.perform(op, a, 1),
                    }
                } else if op == NEARER {
                    self.distance() < a
                } else if op == IS {
                    let var = Var(self.tables.code(start, at));
                    at = at.wrapping_add(1);
                    self.hero[var] == a
                } else {
                    let b;
                    (b, at) = self.operand(start, at, false);
                    match op == Op::Less as u8 {
                        true => a < b,
                        false => self.perform(op, a, b),
                    }
                }
            };
            if holds != (byte < NOT) {
                return false;
            }
        }
        true
    }

    fn perform_common(&mut self, op: u8) -> Option<bool> {
        Some(match Op::decode(op)? {
            Op::Next => false,
            Op::Sees => self.hero[Var::INVISIBILITY] == 0 && self.is_lit(self.my_cell()),
            Op::Chase if !self.effort.is_exhausted() => self.pursue(Pursuit::Chase),
            _ => return None,
        })
    }

    fn perform_common_with(&mut self, op: u8, a: u8) -> Option<bool> {
        if self.effort.is_exhausted() {
            cold_path();
            return None;
        }
        Some(match Op::decode(op)? {
            Op::Chance => self.hero.rng.chance(a),
            Op::Every => is_multiple(self.hero[Var::BEAT], a),
            Op::Enemy => self.find_enemy(a),
            Op::After => {
                let timer = &mut self.level.actors[(Field::Timer, self.me)];
                *timer = timer.saturating_add(1);
                let is_due = *timer >= a;
                if is_due {
                    *timer = 0;
                }
                is_due
            }
            _ => return None,
        })
    }

    /// The value of the operand at `at`, and where it ends. A variable that `is_first` becomes the target.
    #[inline(always)]
    fn operand(&mut self, start: u16, mut at: u8, is_first: bool) -> (u8, u8) {
        let first = self.tables.code(start, at);
        at = at.wrapping_add(1);
        let argument = match Argument::short(first) {
            Some(argument) => argument,
            None => {
                cold_path();
                let second = self.tables.code(start, at);
                at = at.wrapping_add(1);
                Argument::long(first, second)
            }
        };
        let var = match argument {
            Argument::Number(number) => return (number, at),
            Argument::Variable(var) => var,
        };
        if is_first {
            self.target = var;
        }
        if var.0 < Var::HERO_COUNT {
            return (self.hero[var], at);
        }
        cold_path();
        (self.variable(var), at)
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

    fn assign(&mut self, value: u8) {
        let (me, var) = (self.me, self.target);
        match var {
            Var(..Var::HERO_COUNT) => {
                self.hero[var] = value;
                if usize::from(var.0) < Var::EFFECTS.end {
                    (self.report.hero_changed, self.may_have_effects) = (true, true);
                    if var <= Var::MAX_HP {
                        self.queue.waiting = true;
                    }
                }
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
    fn perform(&mut self, op: u8, a: u8, b: u8) -> bool {
        self.has_acted = true;
        let Some(op) = Op::decode(op) else {
            return false;
        };
        if self.effort.is_exhausted()
            && let Some(outcome) = self.rehearse(op, a)
        {
            return outcome;
        }
        match op {
            // These have been done already.
            Op::Next | Op::Sees | Op::Chase | Op::Less => {}
            Op::Chance | Op::Every | Op::Enemy | Op::After => {}
            Op::Equal => return a == b,
            Op::Seen => return self.is_lit(self.my_cell()),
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
            Op::Approach => return self.pursue(Pursuit::Approach),
            Op::Flee => return self.pursue(Pursuit::Flee),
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
            Op::Nearest => return self.find_quarry(Kind(a), b),
            Op::Warn => self.mark_around(a),
            Op::Fly => self.fly(a, b),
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
            Op::Set if !self.equip(self.target, Kind(b)) => return false,
            Op::Set => self.assign(b),
            Op::Add => self.assign(a.saturating_add(b)),
            Op::Subtract => self.assign(a.saturating_sub(b)),
            Op::Roll => {
                let roll = self.hero.rng.below(b);
                self.assign(roll);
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

    pub(super) fn my_cell(&self) -> Cell {
        self.level.actors.cell(self.me)
    }
}

/// `u8::is_multiple_of`, without dividing by the commonest factors.
pub(super) fn is_multiple(number: u8, factor: u8) -> bool {
    match factor {
        2 | 4 => number & factor.wrapping_sub(1) == 0,
        _ => number.is_multiple_of(factor),
    }
}
