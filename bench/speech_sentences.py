"""Sentences written for this project. The listener is fitted on the first list and judged on the second."""

FITTING = """
The robot picked up a blue marble and put it in my pocket.
Maybe we should bake some bread before the market opens.
Please remember to bring your umbrella on Monday morning.
A brown puppy jumped over the muddy path behind the barn.
She sells fresh fish and cheese at the corner shop.
How many people came to the museum in September?
I think that the weather will be worse on Thursday.
Our neighbour plays the piano almost every evening.
Would you like a cup of soup or a bowl of rice?
The old bridge was covered with thick green moss.
Nobody knew who had moved the heavy wooden table.
Turn left at the church, then follow the river south.
My brother keeps a map of the moon above his bed.
Five small boats were drifting towards the harbour.
It is a pleasure to meet you, and I hope you enjoy the tour.
The baby grabbed the spoon and dropped it on the carpet.
Do you know how far it is to the nearest station?
Put the empty boxes in the cupboard under the stairs.
A loud noise woke the whole village at dawn.
We measured the room twice, but the sofa did not fit.
Bob bought a pound of plums and a big ripe melon.
The judge asked the young woman to choose a number.
Good food and warm shoes make a long journey easy.
Why is the computer making that strange humming sound?
They climbed to the top of the mountain without a rope.
Your appointment is at half past three tomorrow.
Father always laughs at his own terrible jokes.
The battery is low, so I must go back to my charger.
Some children were throwing pebbles into the pool.
Thank you very much for your patience with this problem.
Each autumn the geese fly over our garden.
Mix the butter with sugar, then add two eggs.
I am sorry, I did not catch your name.
The lamp on the platform blinked and went out.
Who wants to hear a story about a purple camel?
Keep both hands away from the moving parts.
A thin layer of snow lay on the roof of the school.
Most of the members had probably gone home by then.
Yes, that is exactly what I was going to say.
The boy found a silver coin beside the public fountain.
""".strip().splitlines()

JUDGING = """
Pam stopped by the library to borrow a simple cookbook.
Bumblebees hum among the poppies all summer.
Can somebody help me lift this enormous pumpkin?
The captain promised us a smooth trip across the bay.
Her grandmother embroidered a map on every napkin.
Rain hammered the cabin while we slept.
Nine hungry seals rested on the rocks near the lighthouse.
Perhaps the plumber will repair the pipe by November.
What time does the bus to the airport leave?
An amber beam swept over the sleeping camp.
Tom wrapped the broken trumpet in brown paper.
Visitors must sign the register at the front desk.
The zebra nibbled a bamboo stem, then ambled away.
My laptop crashed just before the important meeting.
Twelve passengers complained about the bumpy landing.
Is there a pharmacy open on Sunday afternoon?
Peppermint and lemon balm grow well in damp soil.
The symphony began with a deep rumble of drums.
Bring me a hammer, a bucket and some tape.
Although it rained, the parade was a huge success.
Emma mumbled something about a missing problem sheet.
Submarines map the bottom of the Pacific.
Our team built a machine that peels potatoes.
Goodbye for now, and come back soon.
""".strip().splitlines()
