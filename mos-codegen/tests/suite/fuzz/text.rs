//! Random programs that scan text and keep what they find in tables, as parsers do.

use fastrand::Rng;

/// Each is the body of a function of `text: &[u8]`. A capital between two `$` stands for a random choice.
const JOBS: [&str; 14] = [
    "for word in text.split(|&c| $T$).filter(|word| word.len() >= $S$) {
         note(word.len() as u32);
         note_byte(word.iter().fold(0u8, |sum, &c| (sum * 3 + c.to_ascii_lowercase()).rotate_left($S$ as u32 + 1)));
     }",
    "let wanted = &TEXT[$S$..][..$S$ + 1];
     note(text.windows(wanted.len()).filter(|&window| window == wanted).count() as u32);
     note(text.windows($S$ + 1).position(|window| { let c = window[0]; $T$ }).map_or(999, |at| at as u32));",
    "let mut bytes = text[($S$).min(text.len())..].iter().copied().peekable();
     while let Some(c) = bytes.next() {
         if c.is_ascii_digit() {
             let mut number = (c - b'0') as $I$;
             while let Some(c) = bytes.next_if(u8::is_ascii_digit) { number = number * 10 + (c - b'0') as $I$; }
             note(number as u32);
         } else if $T$ && bytes.peek().is_some_and(|&c| $T$) { note_byte(c) }
     }",
    "let mut rest = text;
     while let Some((&c, after)) = rest.split_first() {
         rest = after;
         if $T$ { let Some((field, after)) = rest.split_at_checked(usize::from(c % 4)) else { break }; rest = after; field.iter().for_each(|&c| note_byte(c)); }
     }
     note(rest.len() as u32);",
    "#[derive(Clone, Copy)] struct Entry { name: [u8; $N$], length: u8, count: $I$ }
     let (mut entries, mut used) = ([Entry { name: [$B$; $N$], length: 0, count: $B$ }; $L$], 0);
     for word in text.split(|&c| $T$) {
         let word = &word[..word.len().min($N$)];
         if let Some(entry) = entries[..used].iter_mut().find(|entry| entry.name[..usize::from(entry.length)] == *word) {
             entry.count += 77;
         } else if let Some(entry) = entries.get_mut(used) {
             entry.name[..word.len()].copy_from_slice(word);
             (entry.length, used) = (word.len() as u8, used + 1);
         }
     }
     for i in 0..$L$ { note(entries[i].count as u32); note_byte(entries[i].name[i % $N$]); }
     note(entries[..used].iter().enumerate().max_by_key(|(_, entry)| entry.count).map_or(999, |best| best.0 as u32));",
    "struct Stack { items: [(u8, $I$); $N$], length: usize }
     let mut stack = Stack { items: [(0, $B$); $N$], length: 0 };
     for &c in text {
         while let Some(&(top, value)) = stack.items[..stack.length].last() {
             if top < c { break }
             stack.length -= 1;
             note(value as u32);
         }
         if stack.length != $N$ { stack.items[stack.length] = (c, c as $I$ * 41); stack.length += 1; }
     }
     note(stack.length as u32);",
    "let mut first = [($B$ as u8, 5 as $I$); $L$];
     for (pair, &c) in first.iter_mut().zip(text) { pair.1 += c as $I$; }
     let mut second = first;
     for &c in text { let at = usize::from(c) % $L$; second[at].0 += c; first[at].1 ^= second[at].1; }
     for i in 0..$L$ { note(first[i].1 as u32 + second[i].0 as u32); }",
    "let mut grid = [[0u8; $N$]; $L$];
     for pair in text.chunks_exact(2) {
         let row = usize::from(pair[0]) % $L$;
         for column in 0..usize::from(pair[1]) % $N$ { grid[row][column] += grid[usize::from(pair[1]) % $L$][0] + pair[0]; }
     }
     note(grid.iter().flatten().fold(0u16, |sum, &c| (sum * 5 + u16::from(c)) % 255).into());",
    "struct Stack { items: [$I$; $N$], length: usize }
     impl Stack {
         fn push(&mut self, value: $I$) { self.items[self.length] = value; self.length += 1; }
         fn pop(&mut self) -> $I$ { self.length -= 1; self.items[self.length] }
         #[inline(never)] fn apply(&mut self) { let (b, a) = (self.pop(), self.pop()); self.push(a * 7 - b / 16); }
     }
     let (mut stack, mut at) = (Stack { items: [$B$; $N$], length: 0 }, 0);
     while let Some(skipped) = text[at..].iter().position(|&c| $T$) {
         at += skipped + 1;
         if stack.length == $N$ || stack.length > 1 && skipped > $S$ { stack.apply() } else { stack.push(text[at - 1] as $I$) }
     }
     stack.items[..stack.length].iter().for_each(|&item| note(item as u32));",
    "let (mut program, mut pages, mut used) = ([(0u8, 0 as $I$); 100], [$B$ as u8; 400], 0);
     for (step, &c) in program.iter_mut().zip(text) { *step = (c, c as $I$ * 3); }
     let (steps, mut at) = (black_box(&program[..text.len().min(100)]), 0);
     while let Some(&(c, value)) = steps.get(at) {
         at += 1 + usize::from($T$);
         for _ in 0..=c % 4 { pages[used] = value as u8; used += 1; }
     }
     pages[..used].iter().for_each(|&c| note_byte(c));",
    "let mut number = 0x7654_3210u32;
     for pair in text.windows(2).take(20) {
         let divisor = (u32::from(pair[0]) << (pair[1] % 20)) | 1;
         note(number / divisor);
         note((number as i32 % divisor as i32) as u32);
         number = (number >> (pair[0] % 32)) ^ (0x9E37_79B9 << (pair[1] % 32));
     }",
    "let mut earlier = &text[..0];
     for word in text.split(|&c| $T$) {
         note_byte(word.cmp(earlier) as u8 + 4 * u8::from(word.eq_ignore_ascii_case(earlier)));
         earlier = word.trim_ascii();
     }",
    "if let Ok(text) = core::str::from_utf8(text) {
         for line in text.split('$C$') { note(line.chars().count() as u32); }
         for word in text.split(|c: char| c == '$C$' || c.is_ascii_digit()) { note(word.len() as u32); }
         note(text.rfind('$C$').map_or(999, |at| at as u32) + u32::from(text.contains(\"$C$$C$\")));
     }",
    "struct Line { bytes: [u8; $L$], length: usize }
     let mut line = Line { bytes: [0; $L$], length: 0 };
     let offset = $S$;
     for &c in text {
         if $T$ || line.length == $L$ {
             for i in 0..line.length.saturating_sub(offset) { line.bytes[i] ^= line.bytes[i + offset]; }
             line.bytes[..line.length].windows(2).for_each(|pair| note_byte(pair[0] - pair[1]));
             line.length = 0;
         } else { line.bytes[line.length] = c; line.length += 1; }
     }",
];

fn test(rng: &mut Rng) -> String {
    let (low, high) = (rng.u8(..=b'a'), rng.u8(b'a'..));
    match rng.u8(..6) {
        0 => format!("({low}..={high}).contains(&c)"),
        1 => format!("!({low}..{high}).contains(&c)"),
        2 => "!c.is_ascii_alphanumeric()".into(),
        3 => "c.is_ascii_whitespace()".into(),
        _ => "c == b' '".into(),
    }
}

fn job(rng: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
    let fixed = [
        ("$I$", pick(&["u8", "i16", "u16", "u16", "i32", "u32"])),
        ("$N$", pick(&["3", "5", "8", "12", "13", "20"])),
        ("$L$", pick(&["7", "16", "24", "40"])),
        ("$B$", pick(&["0", "0", "9"])),
        ("$C$", pick(&[" ", ",", "a", "é"])),
    ];
    let mut body = pick(&JOBS).to_owned();
    for (name, choice) in fixed {
        body = body.replace(name, choice);
    }
    while body.contains("$T$") || body.contains("$S$") {
        let small = [
            format!("{}usize", rng.u8(..4)),
            format!("usize::from(black_box({}u8) % 4)", rng.u8(..)),
        ];
        body = body
            .replacen("$T$", &test(rng), 1)
            .replacen("$S$", &small[rng.usize(..2)], 1);
    }
    body
}

/// With `SUPPORT`, a module with `pub fn run() -> u32`.
pub fn generate(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let length = [12, 60, 100, 254, 255, 256, 257, 300][rng.usize(..8)];
    let letters: Vec<_> = "aaabAZz  ,\n0123456799é".chars().collect();
    let mut text = String::new();
    while text.len() < length {
        let letter = letters[rng.usize(..letters.len())];
        text.push(if text.len() + letter.len_utf8() > length {
            '.'
        } else {
            letter
        });
    }
    let part = match rng.u8(..4) {
        0 => "black_box(&TEXT[start..])",
        1 => "&TEXT[start..]",
        2 => "&TEXT[..black_box(TEXT.len() - start * start)]",
        _ => "TEXT",
    };
    let inline = ["", "#[inline(never)]"][rng.usize(..2)];
    format!(
        "const TEXT: &[u8] = {text:?}.as_bytes();\n{inline} fn scan(text: &[u8]) {{\n{}\n}}\n\
         pub fn run() -> u32 {{ unsafe {{\nHASH = 1;\nfor start in 0..black_box(4) {{ scan({part}); }}\nHASH\n}} }}\n",
        job(&mut rng)
    )
}
