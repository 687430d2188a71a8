//! Lays the kinds' rules out so that every shared tail is stored once.
//!
//! The lists of rules are put in a tree, last rule first. A stretch of the tree becomes one
//! behaviour, which ends by inheriting from the stretch nearer the root.

use std::collections::BTreeSet;

use rogue_6502::script::{END, Event, Format, INHERIT, split_key};

use super::groups;

/// A rule's key, then its operations.
pub type Code = Vec<u8>;

const BEHAVIOUR_LIMIT: usize = 256;
const INHERIT_SIZE: usize = 3;
/// The most bytes of a turn's rules that are kept together.
const LONGEST_TURN: usize = BEHAVIOUR_LIMIT / 2;
/// The root of the tree, which has no rule, and lies at offset 0.
const ROOT: usize = 0;

#[derive(Default)]
struct Node<'a> {
    code: &'a [u8],
    /// The rule that is tried next.
    parent: usize,
    children: Vec<usize>,
    starts_a_kind: bool,
    /// The behaviour that starts with it, if any.
    behaviour: Option<usize>,
    /// Otherwise, the bytes from it to the next rule that starts one.
    pending: usize,
}

pub struct Behaviours {
    /// The rules of each, and the earlier one that it inherits from. The first is empty.
    all: Vec<(Vec<u8>, usize)>,
    /// The behaviour that each list of rules starts with.
    pub firsts: Vec<usize>,
}

impl Behaviours {
    pub fn new(kinds: &[Vec<Code>], format: Format) -> Self {
        let mut nodes = vec![Node {
            behaviour: Some(ROOT),
            ..Node::default()
        }];
        let firsts = Vec::from_iter(kinds.iter().map(|rules| insert(&mut nodes, rules)));
        let mut all = vec![(Vec::new(), ROOT)];
        // A parent comes before its children, so `INHERIT` always leads to a lower offset.
        for index in 1..nodes.len() {
            let node = &nodes[index];
            let pending = nodes[node.parent].pending + size(node);
            // A turn is quicker if its rules stay together. Format 1 has no bytes to spare for that.
            let room_for = |&child: &usize| match turn_size(&nodes, child) {
                whole @ 1..=LONGEST_TURN if format > Format::ONE => whole,
                _ => size(&nodes[child]),
            };
            let longest_child = node.children.iter().map(room_for).max();
            let overflows = pending + longest_child.unwrap_or(0) + INHERIT_SIZE > BEHAVIOUR_LIMIT;
            let pays = node.children.len().saturating_sub(1) * pending > INHERIT_SIZE;
            if node.starts_a_kind || overflows || pays {
                all.push(stretch(&nodes, index));
                nodes[index].behaviour = Some(all.len() - 1);
            } else {
                nodes[index].pending = pending;
            }
        }
        let behaviour = |first: usize| nodes[first].behaviour.expect("it starts a kind");
        Self {
            firsts: firsts.into_iter().map(behaviour).collect(),
            all,
        }
    }

    /// Those that no other inherits from, and that can therefore lie anywhere after the rest.
    pub fn leaves(&self) -> impl Iterator<Item = usize> {
        (1..self.all.len()).filter(|&index| self.all.iter().all(|&(_, parent)| parent != index))
    }

    /// The start of the heap without the leaves that are `absent`, and the offset of each that
    /// is there.
    pub fn link(&self, absent: &BTreeSet<usize>) -> (Vec<u8>, Vec<Option<u16>>) {
        // The second empty behaviour is `ABSENT_RULES`.
        let mut heap = vec![END; 1 + usize::from(!absent.is_empty())];
        let mut offsets = vec![Some(0)];
        for index in 1..self.all.len() {
            offsets.push((!absent.contains(&index)).then_some(heap.len() as u16));
            if offsets[index].is_some() {
                heap.extend(self.bytes(index, &offsets));
            }
        }
        (heap, offsets)
    }

    pub fn bytes(&self, index: usize, offsets: &[Option<u16>]) -> Vec<u8> {
        let (rules, parent) = &self.all[index];
        match offsets[*parent].filter(|_| *parent != ROOT) {
            Some(offset) => [rules, &[INHERIT][..], &offset.to_le_bytes()].concat(),
            None => [rules, &[END][..]].concat(),
        }
    }
}

/// The bytes of a rule alone, which is the most that it takes in a group.
fn size(node: &Node) -> usize {
    node.code.len() + 1
}

/// The bytes of the rules for a turn in one state that end with `last`.
fn turn_size(nodes: &[Node], last: usize) -> usize {
    let key = nodes[last].code[0];
    if !matches!(split_key(key), Some((_, Event::Turn))) {
        return 0;
    }
    let earlier = nodes[last].children.iter();
    let earlier = earlier.filter(|&&child| nodes[child].code[0] == key);
    let longest = earlier.map(|&child| turn_size(nodes, child)).max();
    size(&nodes[last]) + longest.unwrap_or(0)
}

/// Adds a list of rules, and returns the node of the first.
fn insert<'a>(nodes: &mut Vec<Node<'a>>, rules: &'a [Code]) -> usize {
    let mut parent = ROOT;
    for code in rules.iter().rev() {
        let known = nodes[parent]
            .children
            .iter()
            .copied()
            .find(|&child| nodes[child].code == code);
        parent = known.unwrap_or_else(|| {
            let child = nodes.len();
            nodes.push(Node {
                code,
                parent,
                ..Node::default()
            });
            nodes[parent].children.push(child);
            child
        });
    }
    nodes[parent].starts_a_kind = true;
    parent
}

/// The rules from `first` up to the next that starts a behaviour, and that behaviour.
fn stretch(nodes: &[Node], first: usize) -> (Vec<u8>, usize) {
    let (mut rules, mut node) = (Vec::new(), &nodes[first]);
    loop {
        if let Some(parent) = node.behaviour {
            return (groups::write(&rules), parent);
        }
        rules.push(node.code);
        node = &nodes[node.parent];
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use proptest::sample::select;
    use rogue_6502::actor::Kind;
    use rogue_6502::script::{ANY_STATE, Op, key};
    use rogue_6502::tables::Tables;

    use super::*;
    use crate::code;

    /// The heap, and the offset in it of each list of rules.
    fn lay_out(kinds: &[Vec<Code>]) -> (Vec<u8>, Vec<usize>) {
        let behaviours = Behaviours::new(kinds, Format::NEWEST);
        let (heap, offsets) = behaviours.link(&BTreeSet::new());
        let firsts = behaviours.firsts.iter();
        (
            heap,
            firsts
                .map(|&first| offsets[first].unwrap().into())
                .collect(),
        )
    }

    /// The state, the event and the number of operations of each rule at `start`.
    fn read_back(heap: &[u8], start: usize) -> Vec<(u8, Event, usize)> {
        let mut tables = Tables::EMPTY;
        tables.0[..heap.len()].copy_from_slice(heap);
        tables.set_behaviour(Kind::HERO, start as u16);
        let rules = code::rules(&tables, Kind::HERO).into_iter();
        Vec::from_iter(rules.map(|rule| (rule.state, rule.event, rule.operations.len())))
    }

    /// A state, an event and a length.
    type Outline = (u8, Event, usize);

    fn outline() -> impl Strategy<Value = Outline> {
        let length = prop_oneof![0..4_usize, 0..=250_usize];
        (
            select(&[0, 1, ANY_STATE]),
            select(&[Event::Turn, Event::Bump]),
            length,
        )
    }

    fn assert_tried_in_order(kinds: &[Vec<Outline>]) {
        let code = |&(state, event, length): &_| {
            [vec![key(state, event)], vec![Op::Seen as u8; length]].concat()
        };
        let behaviours = kinds.iter().map(|rules| rules.iter().map(code).collect());
        let (heap, offsets) = lay_out(&Vec::from_iter(behaviours));
        for (rules, offset) in kinds.iter().zip(offsets) {
            let laid = read_back(&heap, offset);
            for (state, event) in [0, 1]
                .into_iter()
                .flat_map(|state| [(state, Event::Turn), (state, Event::Bump)])
            {
                let is_tried =
                    |rule: &&Outline| rule.1 == event && [state, ANY_STATE].contains(&rule.0);
                assert!(
                    laid.iter()
                        .filter(is_tried)
                        .eq(rules.iter().filter(is_tried))
                );
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_event_tries_a_kinds_own_rules_in_order(
            pool in vec(outline(), 8),
            picks in vec(vec(0..8_usize, 0..8), 1..4),
        ) {
            let rules = |picks: &Vec<usize>| picks.iter().map(|&pick| pool[pick]).collect();
            assert_tried_in_order(&Vec::from_iter(picks.iter().map(rules)));
        }
    }

    #[test]
    fn the_rules_for_a_turn_stay_in_one_behaviour() {
        let rule = |event, length| [vec![key(1, event)], vec![Op::Seen as u8; length]].concat();
        let turn = rule(Event::Turn, 20);
        let rules = vec![turn.clone(), turn.clone(), turn, rule(Event::Bump, 200)];
        let (heap, offsets) = lay_out(&[rules]);
        assert_eq!(heap.len() - offsets[0], 3 * 22 + INHERIT_SIZE);
    }

    #[test]
    fn a_shared_tail_is_stored_once() {
        let (tail, a, b) = (vec![1; 40], vec![2; 4], vec![3; 4]);
        let (heap, offsets) = lay_out(&[vec![a, tail.clone()], vec![b, tail], vec![]]);
        assert_eq!(heap.len(), 1 + (41 + 1) + 2 * (5 + INHERIT_SIZE));
        assert_eq!(offsets[2], 0);
    }
}
