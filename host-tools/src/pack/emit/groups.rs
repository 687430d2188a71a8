//! Gathers a behaviour's rules by their keys, so that the engine passes over many at once.

use rogue_6502::script::{ANY_STATE, Event, OR, split_key};

/// Each of `rules` is its key and then its operations. Those that one event can try keep their order.
pub fn write(rules: &[&[u8]]) -> Vec<u8> {
    let mut groups: Vec<(u8, Vec<&[u8]>)> = Vec::new();
    for rule in rules {
        let (key, operations) = (rule[0], &rule[1..]);
        match groups
            .iter_mut()
            .rfind(|group| can_both_match(group.0, key))
        {
            Some(group) if group.0 == key => group.1.push(operations),
            _ => groups.push((key, vec![operations])),
        }
    }
    // Turns far outnumber the other events.
    groups.sort_by_key(|group| !matches!(split_key(group.0), Some((_, Event::Turn))));

    let mut bytes = Vec::new();
    for (key, rules) in groups {
        // No rule may take more bytes than it would alone, and two together would.
        for rules in rules.chunks(if rules.len() == 2 { 1 } else { rules.len() }) {
            let start = bytes.len();
            bytes.extend([key, 0]);
            bytes.extend((rules.len() > 1).then_some(OR));
            for operations in rules {
                let next = bytes.len() + 1 + operations.len();
                bytes.extend((rules.len() > 1).then_some(next as u8));
                bytes.extend(*operations);
            }
            bytes[start + 1] = bytes.len() as u8;
        }
    }
    bytes
}

fn can_both_match(first: u8, second: u8) -> bool {
    let (Some(first), Some(second)) = (split_key(first), split_key(second)) else {
        unreachable!("the compiler makes every key from an event");
    };
    first.1 == second.1 && (first.0 == second.0 || first.0 == ANY_STATE || second.0 == ANY_STATE)
}
