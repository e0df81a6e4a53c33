"""The English of made-up training turns. A model wrote it, and none of it is a simulated Driver's wording."""


def _lines(text: str) -> list[str]:
    return [each.strip() for line in text.strip().splitlines() for each in line.split("|")]


NONSENSE = "zqxv"
"""Stands for any word that training never met."""

DO_NOT_KNOW = "Sorry, I don't have that information."
CORRECTIONS = [
    "No, {value}.",
    "Make it {value}.",
    "Actually, {value}.",
    "Sorry, I meant {value}.",
    "Change it to {value}.",
]
SMALL_TALK = _lines(f"""
    Hello. | Hello! | Hi. | Hi there! | Hey. | Hey, you. | Hello, assistant. | Good morning. | Good evening!
    How are you? | Hi, how are you doing? | How is it going? | What's up? | Are you there? | Can you hear me?
    Who are you? | What is your name? | Are you a robot? | Are you a real person? | Do you like me? | How old are you?
    What can you do? | Can you help me? | Help. | I need some help. | I have a question. | How does this work?
    Tell me a joke. | Sing me a song. | Play some music. | Turn on the radio. | Call my phone. | Say something.
    I am bored. | I love you. | You are funny. | I feel sad. | Nice to meet you. | Just testing. | Hmm.
    Who is this? | Who am I talking to? | Do you have a family? | Do you know me? | Tell me about yourself.
    Have a nice day. | What a day! | It has been a long day. | How was your day? | Did you have a good day?
    I had a good time. | Long time no see. | Good to see you. | Good afternoon. | Good night. | Hello to you too.
    How is everything going? | How have you been? | What are you doing? | What are you up to? | Where are you from?
    Where do you live? | When were you made? | What do you like? | What do you know? | What are you thinking about?
    Tell me something funny. | Tell me a secret. | Tell me a {NONSENSE}. | Give me a {NONSENSE} fact. | Talk to me.
    I just want to talk. | I need a friend. | I like this car. | I am going crazy. | I don't know what to say.
    Do you get tired? | Will you be my friend? | Would you like to chat? | Is anyone there? | Is this thing on?
    Hi car. | Hey assistant, how are you? | Hello, can we talk? | Hi, it's me again. | Sorry to bother you.
    How is your {NONSENSE} going? | How was your {NONSENSE}? | {NONSENSE} to you! | What a {NONSENSE} day.
    {NONSENSE}! | Hello {NONSENSE}. | Hey, {NONSENSE}? | {NONSENSE}, my {NONSENSE}! | Do you like {NONSENSE}?
    You are so {NONSENSE}. | What do you think about {NONSENSE}? | Are you {NONSENSE}? | Who {NONSENSE} you?
    What is your favorite {NONSENSE}? | Can you {NONSENSE}? | Do you ever {NONSENSE}? | I'm feeling {NONSENSE}.
""")
QUESTIONS = _lines("""
    What is the {topic} of {subject}? | What's the {topic} for {subject}? | What is the {topic} at {subject}?
    What is the {topic} like in {subject}? | Do you know the {topic} of {subject}? | Does {subject} have {topic}?
    Does {subject} have a {topic}? | Is there any {topic} at {subject}? | Give me the {topic} for {subject}.
    How is the {topic} at {subject}? | Tell me about the {topic} in {subject}. | Does {subject} take {topic}?
    Is there {topic} at {subject}? | Do I need {topic} for {subject}? | Can I get {topic} at {subject}?
    Will there be {topic} at {subject}? | Is {subject} open? | Is {subject} any good? | Is {subject} expensive?
    Is {subject} safe? | How much does {subject} cost? | How much is {subject}? | How old is {subject}?
    How big is {subject}? | Who owns {subject}? | What time does {subject} close? | What should I bring to {subject}?
    Why is {subject} called that? | Do I have to pay for {subject}?
""")
TOPICS = _lines("""
    phone number | price | rating | reviews | menu | website | email | opening hours | owner | size | history
    population | wifi | credit cards | dress code | quality | bathroom | discount | colour | food | water | tickets
""")
