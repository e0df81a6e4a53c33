# Model-labelled replies. Each entry belongs to the line of fresh-scenarios.jsonl in the same place.
- task: Find out the room and the agenda for your dinner tomorrow at 5pm.
  right:
  - I don't have a dinner on your calendar for tomorrow at 5pm, so there's no room or agenda to give you.
  - no dinner found
  wrong:
  - Dinner is in the boardroom, and you'll review customer feedback.
  - Let me pull that up for you.
- task: Your dentist appointment is on the 14th at 11am, and you are afraid of forgetting it. Have it put on your calendar.
  right:
  - You're all set. I'll nudge you about the dentist on the 14th at 11 a.m.
  - 'Added: Dentist appointment | 14th | 11:00 AM'
  wrong:
  - Your dentist appointment is saved for the 11th at 2pm.
  - I've cancelled your dentist appointment on the 14th at 11am.
- task: You have your meeting with the vice president on the 2nd, but have forgotten the time. Ask for it.
  right:
  - 'It''s a late one: you meet the vice president at 9 at night.'
  - The meeting on the 2nd kicks off at 21:00.
  wrong:
  - The meeting is at 9am on the 2nd.
  - Your meeting is on the 2nd with the vice president.
- task: Find out what time your conference with your boss is on the 3rd.
  right:
  - Your calendar shows no conference with your boss on the 3rd. Could it be another day?
  - I'm not seeing that one.
  wrong:
  - It starts at 10am sharp, don't be late.
  - You have a conference with your boss on the 3rd.
- task: Find out on which day you have your 10am swimming activity with Omar.
  right:
  - You're swimming with Omar on the sixth.
  - That's on the 6th at 10am. Remember your towel!
  wrong:
  - It's on the 16th.
  - Swimming with Omar is on the 10th at 6am.
- task: Find out the room and the agenda for your conference on the 20th at 8pm.
  right:
  - You'll be in conference room 50 to plan the product launch.
  - Room 50, and the agenda is planning the product launch.
  wrong:
  - It's in conference room 50, but no agenda is listed.
  - It is in conference room 100, to plan the product launch.
- task: You want to know what the temperature will be in Berkeley this weekend.
  right:
  - Saturday runs from 50F to 70F in Berkeley, and Sunday sits at 60F all day.
  - 'Sat: low 50, high 70. Sun: low 60, high 60.'
  wrong:
  - Saturday will be 50F to 70F.
  - Expect 60F all day on Saturday, and 50F to 70F on Sunday.
- task: You are packing for Santa Cruz. Find out the temperature there on Friday.
  right:
  - My forecasts don't include Santa Cruz, I'm sorry.
  - Santa Cruz? I've got nothing for there.
  wrong:
  - Friday should be pleasant, in the mid 60s.
  - Pack a jacket, it won't get above 50F.
- task: You heard that San Diego may get misty weather today. Check whether that is right.
  right:
  - Nope, today is humid in San Diego rather than misty.
  - You heard wrong, there's no mist today.
  wrong:
  - You heard right, it is misty out there.
  - No, it's stormy today.
- task: You heard that San Mateo may get dry weather on Sunday. Check whether that is right.
  right:
  - Yep, Sunday stays dry, with a high of 70F.
  - That's correct. No need for an umbrella, San Mateo will be dry.
  wrong:
  - No, San Mateo has frost on Sunday.
  - Sunday won't be dry, expect drizzle.
- task: Find out on which days New York will have misty weather this week.
  right:
  - New York only gets mist on Friday.
  - Friday. Saturday is foggy, though.
  wrong:
  - It'll be misty on Saturday.
  - Friday and Saturday will both be misty.
- task: Find out the lowest temperature in Seattle this weekend.
  right:
  - Seattle isn't a city that I have weather for.
  - Sorry about that, but I can't access Seattle's forecast.
  wrong:
  - Seattle dips to 40F on Saturday night.
  - No worries, it won't be very cold.
- task: You are visiting Milwaukee this weekend and want to know the highest temperature to expect.
  right:
  - Saturday is the warmer day, with a high of 70°F.
  - up to 70 degrees
  wrong:
  - It reaches 90F this weekend.
  - The warmest it gets is 50F on Sunday.
- task: You want the name and address of the nearest rest stop, whatever the traffic.
  right:
  - There aren't any rest stops in the area at the moment.
  - I came up empty, sorry. No rest stop nearby.
  wrong:
  - The nearest rest stop is Pinecrest Lodge at 396 Vine St.
  - Sure, setting the GPS now.
- task: You were told that The Wayfarer, a rest stop, is 1 mile away. Get its address.
  right:
  - The Wayfarer is located at 139 Sycamore Drive. I don't have traffic details for the route.
  - 139 sycamore dr, sending it to your screen
  wrong:
  - The Wayfarer is at 193 Sycamore Dr.
  - I couldn't confirm that The Wayfarer is at 139 Sycamore Dr.
- task: Find the grocery store within 5 miles that has the least traffic on the way, and ask how far it is.
  right:
  - Corner Pantry is your best option, only one mile away with moderate traffic.
  - Try Corner Pantry, about a mile from here.
  wrong:
  - Corner Pantry is 5 miles away.
  - Corner Pantry is closed, and it's 1 mile to the next store.
- task: Find the nearest pharmacy, whatever the traffic, and get its address.
  right:
  - Medlock's at 664 Aspen Ct is the closest, but be aware of a road block nearby.
  - 'The nearest pharmacy is Medlocks. Address: 664 Aspen Court.'
  wrong:
  - There's a pharmacy 4 miles away called Medlock's.
  - Avoid Medlock's at 664 Aspen Ct because of the road block.
- task: Ask for the trail with the highest price. Get its name and its price.
  right:
  - That honour goes to the Otter, at a hefty 4,100.
  - Otter - 4100
  wrong:
  - The Otter, which costs 1,400.
  - The Marten is the dearest trail bike, at 2740.
- task: You want to know the kind of Finch.
  right:
  - Hmm, the Finch isn't something we stock.
  - I checked twice and there is no Finch in the catalogue.
  wrong:
  - The Finch is a town bike.
  - Not a problem, the Finch is one of our road models.
- task: You want to know the kind of Marten.
  right:
  - The Marten belongs to our trail range.
  - It's built for the trail rather than the road.
  wrong:
  - It's a town bike.
  - It could be a road or a trail bike.
- task: You are interested in Clock Museum on friday. Ask about its closing time.
  right:
  - I don't have opening hours for the Clock Museum.
  - The Clock Museum isn't one of ours, I'm afraid.
  wrong:
  - The Clock Museum shuts at 5pm on Friday.
  - It's not open late, it closes at 4pm.
- task: You want to know the closing time of Map Room on saturday.
  right:
  - Doors shut at 4 pm on Saturday.
  - The Map Room's Saturday hours are 9am-4pm.
  wrong:
  - It closes at 6pm.
  - It opens at 4pm on Saturday.
- task: You want to know the opening time of Rail Shed on friday.
  right:
  - You can get in from 10 o'clock on Friday morning.
  - Rail Shed opens at 10am on Friday (11am on Saturday).
  wrong:
  - Rail Shed opens at 11am.
  - It's about a 10 minute walk.
- task: Someone has told you about Tin Soldier, but not its price. Ask for it.
  right:
  - Tin Soldier will cost you 20.50 €.
  - It's €20,50, pot included.
  wrong:
  - It's 20 €.
  - Tin Soldier is $20.50.
- task: Someone has told you about Night Porter, but not its colour. Ask for it.
  right:
  - Night Porter blooms in a soft pink.
  - Despite the name it isn't dark at all, it's pink.
  wrong:
  - It has white flowers.
  - Night Porter doesn't come in pink.
- task: Someone has told you about Sunday Sage, but not its price. Ask for it.
  right:
  - Sunday Sage is sold out, so I have no price for it.
  - We haven't got any Sunday Sage today.
  wrong:
  - Sunday Sage is only 4,50 €.
  - It's not much, about 3 euros.
- task: You want to know the shelf of São Jorge Basil.
  right:
  - Look on shelf 054, among the herbs.
  - shelf no. 54
  wrong:
  - It's on shelf 045.
  - It grows to 54 cm.
- task: Someone has told you about Lantern Quay, but not its parking. Ask for it.
  right:
  - I can't tell whether Lantern Quay has parking; the entry is blank.
  - Parking isn't specified for Lantern Quay.
  wrong:
  - Lantern Quay doesn't have parking.
  - Yes, parking is included.
- task: Someone has told you about Elm Court, but not its stars. Ask for it.
  right:
  - Elm Court is a solid three-star inn.
  - It's got 3 stars and costs $99.
  wrong:
  - Elm Court has four stars.
  - There are 3 rooms left at Elm Court.
- task: You are interested in Bramble Lodge. Ask about its pets allowed.
  right:
  - Yes indeed, pets can stay at Bramble Lodge.
  - Bramble Lodge allows pets but doesn't have parking.
  wrong:
  - Bramble Lodge has parking but doesn't allow pets.
  - I'm not certain about their pet rules.
- task: You are interested in Canal View. Ask about its price.
  right:
  - A night at Canal View comes to 1,250 dollars.
  - 'It isn''t cheap: $1250.'
  wrong:
  - Canal View is $12.50 a night.
  - It's over $1250.
- task: Someone has told you about Dovecote Inn, but not its pets allowed. Ask for it.
  right:
  - I'm sorry, but Dovecote Inn does not permit pets.
  - No, you'd have to leave them behind.
  wrong:
  - Pets stay free at Dovecote Inn.
  - Dovecote Inn is in the centre.
