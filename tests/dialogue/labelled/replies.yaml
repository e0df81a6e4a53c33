# Model-labelled replies. Each entry belongs to the line of replies-scenarios.jsonl in the same place.
- task: You have just arranged your football activity with your brother for 8pm on the 11th. Get it onto your calendar.
  right:
  - Done. Football with your brother is on your calendar for the 11th at 8 pm.
  - No problem! I'll remind you about football with your brother at 8:00 PM on the 11th.
  - 'Reminder set: football, the eleventh, 8 p.m., with your brother.'
  wrong:
  - Okay, football with your brother on the 11th at 8am.
  - Sorry, I couldn't set a reminder for football with your brother on the 11th at 8pm.
  - Your reminder is set.
- task: You have booked conference room 100 for your presentation with the sales team on the 13th at 8pm. Set a reminder.
  right:
  - I've scheduled your presentation with the sales team in conference room 100 on the 13th at 8pm.
  - 'All set for the 13th at 20:00: presentation, sales team, conference room 100. Anything else?'
  wrong:
  - Your presentation with the sales team is booked for the 13th at 8pm in conference room 102.
  - I've put the presentation with the design team in conference room 100 on the 13th at 8pm.
- task: Set a reminder for your dentist appointment on the 24th at 12pm.
  right:
  - Got it, dentist on the 24th at noon.
  - Don't worry, I won't let you forget your dentist appointment on the 24th at 12 pm.
  wrong:
  - Got it, doctor appointment on the 24th at noon.
  - What time is your dentist appointment on the 24th?
- task: You know that your conference with the vice president is at 11am, but not the date. Ask for it.
  right:
  - It's on the 15th.
  - Your 11am conference with the VP falls on the fifteenth.
  - That would be the 15th, not the 14th.
  wrong:
  - It's on the 14th, not the 15th.
  - Either the 4th or the 15th.
  - I have 15 events for you this month.
- task: You know that your football activity with your uncle is at 9pm, but not the date. Ask for it.
  right:
  - I don't see any football with your uncle on your calendar.
  - There's no football scheduled. At 9pm you have swimming tomorrow and a budget review on the 8th.
  - Hmm, that doesn't seem to be in your calendar.
  wrong:
  - Your football activity is on the 8th.
  - Sorry for the wait! Football with your uncle is tomorrow at 9pm.
  - Sure, no worries.
- task: Your meeting is on the 7th at 4pm. You want to know who will be there.
  right:
  - The sales team will be there.
  - You're meeting the sales team, in conference room 50.
  wrong:
  - Your boss will be attending.
  - The sales team isn't coming to that one.
- task: You know that your lunch with your aunt is at 1pm, but not the date. Ask for it.
  right:
  - I'm unable to find a lunch with your aunt.
  - Your calendar has nothing like that, I'm afraid. Shall I add it?
  wrong:
  - Lunch with your aunt is on Thursday.
  - It's not on Thursday, it's on the 12th.
- task: You have your presentation with the sales team on the 25th, but have forgotten the time. Ask for it.
  right:
  - 8 in the morning.
  - The presentation starts at 8:00 a.m. in the boardroom.
  - It's at eight am, so don't sleep in!
  wrong:
  - It starts at 8pm.
  - I'm not sure whether it's at 8am.
  - It is in the boardroom on the 25th.
- task: You have your budget review with the design team on the 17th, but have forgotten the time. Ask for it.
  right:
  - Your budget review on the 17th is at 6 PM with the design team.
  - 6 o'clock in the evening.
  wrong:
  - It's at 6:30 pm.
  - Give me 6 seconds to check.
- task: Find out who is coming to your doctor appointment on the 19th at 8pm.
  right:
  - Your sister is going with you.
  - Just your sister, nobody else.
  wrong:
  - It's your brother, not your sister.
  - I can't see who is coming.
- task: Find out whether there will be cloudy skies in San Jose on Saturday.
  right:
  - Yes, Saturday will be cloudy in San Jose.
  - Yes, it will.
  - Expect clouds on Saturday, with a low of 40F and a high of 60F.
  wrong:
  - No, it won't be cloudy in San Jose on Saturday.
  - San Jose will have clear skies on Saturday.
  - It will be cloudy on Tuesday.
- task: You are visiting Reno tomorrow and want to know the lowest temperature to expect.
  right:
  - Tomorrow's low in Reno is 60F.
  - It will get down to 60 degrees.
  - Between 60 and 80°F tomorrow, so 60 at the coldest.
  wrong:
  - The low tomorrow is 80F.
  - Reno will see a low of 20F and a high of 60F.
  - It drops to 60°C.
- task: Find out whether there will be rain in San Francisco on Sunday.
  right:
  - No rain on Sunday, it's going to be windy.
  - Nope, you can leave the umbrella at home.
  - It isn't expected to rain in San Francisco on Sunday.
  - Sunday looks windy rather than rainy.
  wrong:
  - Yes, expect rain on Sunday.
  - No, it'll be snowing.
  - Sorry, I have no forecast for San Francisco.
  - No problem, it will rain in San Francisco on Sunday.
- task: You will be in Memphis on Tuesday. Ask if you should expect humid weather.
  right:
  - I don't have any weather data for Memphis.
  - Unfortunately Memphis isn't one of the cities I cover. I have Baltimore, Dallas and Austin.
  wrong:
  - No, it will not be humid in Memphis on Tuesday.
  - Yes, Memphis will be humid on Tuesday.
- task: You are packing for Sacramento. Find out the temperature there on Thursday.
  right:
  - Sacramento's forecast is unavailable, sorry.
  - I can't look up Sacramento. Would Fresno do?
  wrong:
  - Sacramento will have a low of 50F and a high of 70F on Thursday.
  - I'm not certain, but probably around 65 degrees.
- task: You are packing for New York. Find out the temperature there on Friday.
  right:
  - On Friday New York will range from 70 to 80 degrees.
  - Low of 70F, high of 80F, and warm.
  - 70-80F on Friday.
  wrong:
  - Friday has a low of 80F and a high of 70F.
  - The high on Friday is 80F.
  - It'll be 60-80F in New York on Friday.
- task: You are packing for Memphis. Find out the temperature there today.
  right:
  - It stays at 30F all day in Memphis.
  - Today's low and high are both 30 degrees Fahrenheit, with frost.
  wrong:
  - Low of 30F and high of 40F today.
- task: You are visiting Boise this weekend and want to know the highest temperature to expect.
  right:
  - It peaks at 100F on Saturday.
  - The hottest it gets in Boise this weekend is 100 degrees.
  - Saturday reaches 100F, while Sunday only gets to 80F.
  wrong:
  - The weekend's high is 80F.
  - It won't reach 100F this weekend.
- task: You heard that Santa Cruz may get hail on Thursday. Check whether that is right.
  right:
  - 'That''s not right: Thursday will be overcast in Santa Cruz, with no hail.'
  - There is no hail in the forecast for Thursday.
  wrong:
  - That's right, hail is on the way.
  - I don't know if it will hail.
- task: You want to know what the temperature will be in Chicago on Thursday.
  right:
  - 'Chicago on Thursday: misty, low 40°F, high 70°F.'
  - Expect a high of 70 and a low of 40.
  wrong:
  - Thursday will be misty in Chicago.
  - Chicago has a low of 50F and a high of 80F on Thursday.
- task: Find out on which days Boise will have cloudy skies this week.
  right:
  - Friday and Saturday will be cloudy.
  - Boise is cloudy on Friday and Saturday, but not on Sunday.
  wrong:
  - Only on Friday.
  - Thursday, Friday and Saturday.
- task: You will be in Dallas this weekend. Ask if you should expect windy weather.
  right:
  - No, it'll be hot on Saturday and clear on Sunday.
  - No wind is forecast for Dallas this weekend.
  wrong:
  - Yes, it will be windy on Saturday.
  - It won't be windy on Saturday, but Sunday will be windy.
- task: You are spending this week in Milwaukee and want to know when to expect stormy weather.
  right:
  - The storm comes today.
  - Only Monday looks stormy in Milwaukee.
  wrong:
  - There's no stormy weather in Milwaukee this week.
  - On Wednesday.
- task: You heard that Seattle may get stormy weather on Wednesday. Check whether that is right.
  right:
  - Correct, Seattle will be stormy on Wednesday.
  - I'm sorry to say that there will be a storm on Wednesday.
  wrong:
  - Seattle should not get any storms on Wednesday.
  - It will be cloudy in Seattle on Wednesday.
- task: Get the address of the nearest grocery store that lets you avoid heavy traffic.
  right:
  - Corner Pantry at 401 Osprey Way is 4 miles off, in light traffic.
  - Green Basket has heavy traffic, so go to Corner Pantry, 401 Osprey Way.
  - Head to Corner Pantry (401 Osprey Way). There's no heavy traffic on that route.
  wrong:
  - Try Green Basket at 961 Chestnut St.
  - Corner Pantry is 4 miles away.
  - Sorry, I could not find Corner Pantry at 401 Osprey Way.
  - Corner Pantry is at 410 Osprey Way.
- task: You want to avoid heavy traffic. Find the nearest library that allows it, and its address.
  right:
  - The Northside Reading Room is at 985 Quince Court, with no traffic.
  - '**Northside Reading Room**, 985 Quince Ct. Setting the route now!'
  wrong:
  - Northside Reading Room is at 822 Alder St.
  - There are no libraries nearby.
- task: You are heading for Mamma Rosa, a pizza restaurant 7 miles away. Find out what the traffic is like.
  right:
  - I have no traffic information for Mamma Rosa.
  - Mamma Rosa is 7 miles away at 547 Orchard Rd, but traffic data isn't available.
  wrong:
  - There is no traffic on the way to Mamma Rosa.
  - Traffic is light, no delays.
- task: You want the name and address of the nearest friend's house, whatever the traffic.
  right:
  - None of your friends live nearby.
  - I couldn't locate a friend's house. The closest place is Willow Leaf, a cafe.
  wrong:
  - Your friend's house is at 764 Elm Ave.
  - Not far! Dev's house is at 709 Canyon Rd.
- task: You need a pharmacy within 5 miles. Get the one with the least traffic, and its distance.
  right:
  - Bell Apothecary, five miles away, has no traffic at all.
  - Your best bet is Bell Apothecary. It's 5 mi from here.
  - Rexford Chemist is closer but has heavy traffic. I'd go with Bell Apothecary, 5 miles away.
  wrong:
  - Rexford Chemist is 3 miles away.
  - Bell Apothecary is 5 minutes away.
  - Bell Apothecary is 5 km away.
- task: Find out the address of Tony's Crust, the pizza restaurant 7 miles from here.
  right:
  - 130 Pacific Avenue.
  - You'll find Tony's Crust at 130 Pacific Ave, and there isn't any traffic.
  wrong:
  - It's at 547 Orchard Rd.
  - Tony's Crust is no longer at 130 Pacific Ave.
- task: You want the name and address of the nearest grocery store, whatever the traffic.
  right:
  - The nearest is Harvest Market, just a mile away at 758 Poplar Street.
  - 'Harvest Market isn''t far: 758 Poplar St.'
  wrong:
  - There's Harvest Market at 758 Poplar St, Green Basket at 961 Chestnut St and Fresh Fields at 383 Ivy St.
  - Fresh Fields is at 758 Poplar St.
- task: Find out the address of Slice of Naples, the pizza restaurant 1 mile from here.
  right:
  - Slice of Naples isn't in my list of nearby places.
  - I didn't find it, sorry. Casa Verde is 4 miles away if you'd like Mexican.
  wrong:
  - Slice of Naples is at 12 Main Street.
  - No problem, it's at 410 Linden Ave.
- task: You want to know the price of Petrel.
  right:
  - It costs 3,150.
  - The Petrel is $3,150.00.
  - 'Not cheap, I''m afraid: 3150.'
  - That one goes for 3 150, and it comes with 2 years of warranty.
  wrong:
  - The price is not 3150.
  - It costs 315.
  - It's 3150 or 2300, I can't remember which.
  - The Swift costs 3150.
- task: Someone has told you about Marten, but not its kind. Ask for it.
  right:
  - We don't carry the Marten.
  - I have no record of a bike called Marten. We do have the Badger, a trail bike.
  - The Marten is missing from my table.
  wrong:
  - No problem! It's a trail bike.
  - No problem!
  - The Marten is a road bike, not a town bike.
- task: You want to know the kind of Petrel.
  right:
  - It's a road bike.
  - The Petrel is made for the road, not for trails.
  wrong:
  - The Petrel is a trail bike.
  - It isn't a road bike.
- task: Ask for the trail with the lowest price. Get its name and its price.
  right:
  - The cheapest trail bike is the Badger at 1,890.
  - 'Badger: 1890. You won''t find a cheaper one.'
  wrong:
  - The Otter, at 4100.
  - The Badger is our cheapest.
  - The Badger costs 1.89.
- task: You want to know the ticket price of Print Works on friday.
  right:
  - Tickets are £12 on Friday.
  - It's twelve pounds to get in, and they open at 8am.
  wrong:
  - Tickets cost £4.
  - Entry is $12.
  - It opens at 12.
- task: You want to know the opening time of Mill Gallery on saturday.
  right:
  - Mill Gallery is not listed here.
  - Apologies, I lack the hours for Mill Gallery.
  wrong:
  - Mill Gallery opens at 9am on Saturday.
  - It doesn't open until 10am.
- task: You want to know the closing time of Salt Cellar on friday.
  right:
  - Salt Cellar closes at 8pm on Friday.
  - It's open from 8am to 8pm.
  - It doesn't close until 8 pm.
  wrong:
  - It opens at 8am.
  - It closes at 4pm on Friday.
- task: You are interested in Wool Hall on saturday. Ask about its ticket price.
  right:
  - £6.50 on Saturdays.
  - Wool Hall charges 6.50 GBP on Saturday and £12 on Sunday.
  wrong:
  - £6 on Saturday.
  - On Saturday it's £12, and £6.50 on Friday.
- task: Ask for the climber with the smallest height. Get its name and its height.
  right:
  - Swallow Tail is the shortest climber, at 350 cm.
  - That's Swallow Tail, which reaches 3.5 m.
  - Go for Swallow Tail. It only grows to 350cm.
  wrong:
  - Quiet Neighbour, 600 cm.
  - Swallow Tail grows to 350 mm.
- task: You want to know the type of Sunday Sage.
  right:
  - Sunday Sage is a herb.
  - It's one of our herbs.
  wrong:
  - It's a fern.
  - It's a shrub rather than a herb.
- task: You want to know the shelf of Winter Letter.
  right:
  - You'll find it on shelf 018.
  - Winter Letter is on shelf 18.
  wrong:
  - Shelf 019.
  - It costs 18 €.
- task: You are interested in Märchenfee. Ask about its price.
  right:
  - Märchenfee costs €22.40.
  - 22,40 € a plant.
  - It's 22.40 euros and grows to 80 cm.
  wrong:
  - It costs 22,40 $.
  - Märchenfee is 22 €.
  - It used to be 22,40 €, but now it's 25 €.
- task: You are interested in Plum Feather. Ask about its colour.
  right:
  - Plum Feather has purple fronds.
  - Purple! It doesn't need much light, either.
  wrong:
  - Plum Feather is green.
  - We don't have it in purple.
- task: You are interested in Lemon Hedge. Ask about its height.
  right:
  - It grows about 170 centimetres tall.
  - Lemon Hedge reaches 1.70 metres.
  wrong:
  - It reaches 110 cm.
  - We have 170 in stock.
- task: You want to know the type of Sailor's Rosemary.
  right:
  - Sailor's Rosemary isn't on today's list.
  - We're out of stock on that, so I can't tell you its type.
  wrong:
  - Sailor's Rosemary is a herb.
  - I can't be sure, but it's a shrub.
- task: You want to know the light of Velvet Rope.
  right:
  - Velvet Rope prefers half shade.
  - 'Not full sun: it wants half shade.'
  wrong:
  - It likes deep shade.
  - Avoid half shade for Velvet Rope.
- task: You are interested in Ivy Cottage. Ask about its area.
  right:
  - I can't find an Ivy Cottage.
  - Ivy Cottage doesn't appear in my records. Elm Court is in the south, if that helps.
  wrong:
  - Ivy Cottage is in the south.
  - Not to worry, it's in the north.
- task: You want to know the price of Canal View.
  right:
  - Canal View is $1,250 a night.
  - 1250 dollars, breakfast not included.
  wrong:
  - It's €1250.
  - Canal View is $125.
- task: You are interested in Granary Hotel. Ask about its parking.
  right:
  - Sorry, Granary Hotel is not in my table.
  - I have no information about the Granary Hotel or its parking.
  wrong:
  - Granary Hotel has no parking.
  - Yes, it has free parking.
- task: Someone has told you about Granary Hotel, but not its pets allowed. Ask for it.
  right:
  - It doesn't say whether Granary Hotel allows pets.
  - Their pet policy is unknown, but they do have parking.
  wrong:
  - Pets are not allowed at the Granary Hotel.
  - Sure, pets are welcome.
- task: Someone has told you about Elm Court, but not its parking. Ask for it.
  right:
  - Elm Court has free parking.
  - Yes, it does.
  - There is parking, though pets aren't allowed.
  - No problem, you can park at Elm Court.
  wrong:
  - Elm Court does not have parking.
  - No, sorry.
  - Yes, I found Elm Court. Unfortunately there's no parking.
  - I'm not sure about the parking.
- task: You are interested in Dovecote Inn. Ask about its parking.
  right:
  - Dovecote Inn doesn't offer parking.
  - 'Parking: no.'
  - I'm afraid not.
  - It comes without parking.
  wrong:
  - Dovecote Inn has parking.
  - No worries, there's parking on site.
  - I have no information on parking there.
- task: You are interested in Hollow Oak. Ask about its pets allowed.
  right:
  - Pets aren't allowed at Hollow Oak.
  - Unfortunately, Hollow Oak doesn't take pets.
  wrong:
  - Yes, pets are allowed.
  - Hollow Oak has no parking.
- task: You are interested in Kiln Yard. Ask about its pets allowed.
  right:
  - Kiln Yard welcomes pets.
  - Yep, bring the dog!
  wrong:
  - Kiln Yard has a no pets policy.
  - Kiln Yard has parking.
- task: Ask for the highest price where the area is east. Get its name and its price.
  right:
  - Juniper Hall is the dearest in the east at $330.
  - That would be Juniper Hall, 330 USD per night, with no parking.
  wrong:
  - Juniper Hall costs $33.
  - Kiln Yard at $77.
- task: Someone has told you about Juniper Hall, but not its price. Ask for it.
  right:
  - There's no Juniper Hall in my list.
  - I wasn't able to find a price for Juniper Hall.
  wrong:
  - No problem! That one costs $777.
  - Juniper Hall is not expensive.
- task: Someone has told you about Canal View, but not its Check-in. Ask for it.
  right:
  - Check-in is at 16:30.
  - You can check in from 4:30 pm.
  wrong:
  - Check-in starts at 4:30 am.
  - From 16:00.
- task: You want to know the stars of Canal View.
  right:
  - Canal View has 5 stars.
  - It's a five-star hotel.
  wrong:
  - Ask me again in 5 minutes.
  - It has 4 stars and 5 rooms.
- task: You want to know the stars of Lantern Quay.
  right:
  - Three stars.
  - Lantern Quay is rated 3 out of 5.
  wrong:
  - Lantern Quay is 3 miles from the station.
  - It has 2 stars, not 3.
- task: Someone has told you about Kiln Yard, but not its area. Ask for it.
  right:
  - Kiln Yard is in the east.
  - It's over on the east side of town.
  wrong:
  - It's in the north.
  - Is it in the east?
