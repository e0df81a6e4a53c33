# Model-labelled replies. Each entry belongs to the line of tuning-scenarios.jsonl in the same place.
- task: Find out what time your breakfast with your uncle is tomorrow.
  right:
  - 'Bright and early: breakfast with your uncle is at 7:00 tomorrow morning.'
  - 7am tmrw
  wrong:
  - Breakfast with your uncle is tomorrow, but no time is given.
  - I believe it was moved from 7am to 9am.
- task: Find out on which day you have your 8pm lab appointment with Priya.
  right:
  - I looked through your calendar and there doesn't appear to be a lab appointment with Priya.
  - nothing scheduled with priya
  wrong:
  - That one is on the 21st. Don't forget to fast beforehand!
  - Which appointment do you mean?
- task: Your lab appointment is on the 21st at 9am. You want to know who will be there.
  right:
  - Maria will be joining you for the lab appointment on the 21st.
  - You won't be alone, Maria is coming along.
  wrong:
  - Maria had to cancel, so Omar is going instead.
  - No one is attending with you.
- task: You have just arranged your football activity with Maria for 8am on Monday. Get it onto your calendar.
  right:
  - Consider it done! ⚽ Football with Maria, Monday at 8 AM.
  - ok, added football w/ maria monday 8am
  wrong:
  - I have added football with Maria on Tuesday at 8am.
  - I wasn't able to add football with Maria for Monday at 8am. Please try again.
- task: Set a reminder for your presentation with HR on the 10th at 7pm.
  right:
  - Your reminder for the presentation with Human Resources has been saved for the 10th at 7 in the evening.
  - Sure thing. Presentation with HR, 10th, 7pm. You'll get an alert 15 minutes before.
  wrong:
  - Sure thing. Presentation with HR on the 7th at 10pm.
  - I'll need the room before I can set that up.
- task: Your tennis activity is on the 1st at 5pm. You want to know who will be there.
  right:
  - It looks like your aunt is your partner for tennis on the 1st.
  - your aunt
  wrong:
  - It's either your aunt or your uncle.
  - Tennis on the 1st at 5pm has no attendees listed.
- task: Find out whether there will be misty weather in Santa Cruz on Wednesday.
  right:
  - Not misty, no. Santa Cruz gets rain on Wednesday, around 60F.
  - I don't expect any mist that day; the forecast calls for rain.
  wrong:
  - Wednesday should be misty in the morning and clear later.
  - I'm afraid I can't get the Santa Cruz forecast right now.
- task: You are spending this week in Atlanta and want to know when to expect frost.
  right:
  - Watch out for frost on Thursday, when it drops to 20F.
  - thursday is the only frosty day in atlanta
  wrong:
  - Frost arrives on Monday along with a blizzard.
  - Atlanta stays frost-free all week.
- task: You are visiting San Mateo this week and want to know the lowest temperature to expect.
  right:
  - The coldest it will get in San Mateo this week is 20°F, on Sunday.
  - Bundle up, since temperatures bottom out at 20 degrees.
  wrong:
  - This week's minimum is 30F.
  - It should stay well above 20F all week.
- task: Find out on which days Tucson will have cloudy skies this week.
  right:
  - Tucson is outside my coverage area, unfortunately.
  - no data for tucson
  wrong:
  - Tucson will be cloudy on Tuesday and Friday.
  - There are no cloudy days in Tucson this week.
- task: You heard that Menlo Park may get hot weather this weekend. Check whether that is right.
  right:
  - It doesn't look like it. Saturday is stormy and Sunday brings rain.
  - 'Far from it: storms on Saturday, then rain on Sunday.'
  wrong:
  - Yes, it's going to be a hot weekend in Menlo Park.
  - No, it will be snowing all weekend.
- task: You are packing for Houston. Find out the temperature there tomorrow.
  right:
  - Houston will hold steady at 60F tomorrow, both the low and the high.
  - low 60 high 60
  wrong:
  - Tomorrow Houston ranges from 60F to 90F.
  - It's going to be mild and overcast.
- task: You will be in Tucson on Tuesday. Ask if you should expect humid weather.
  right:
  - You bet. Tuesday in Tucson will be muggy, with highs near 80.
  - yes its gonna be humid
  wrong:
  - Tuesday is dry in Tucson, so no.
  - It was humid last week, but I can't say about Tuesday.
- task: You are spending this week in Sacramento and want to know when to expect hot weather.
  right:
  - Tuesday and Thursday are the hot days, reaching 100F and 90F.
  - Expect heat on Tuesday, and it turns hot again on Thursday.
  wrong:
  - Just Tuesday.
  - It's hot every day except Tuesday and Thursday.
- task: You are visiting Omaha this week and want to know the highest temperature to expect.
  right:
  - Omaha tops out at 90 degrees on Wednesday.
  - The week's high is 90F; the other days stay at 80F or below.
  wrong:
  - The highest temperature is 80F on Sunday.
  - The low will be 90F.
- task: Find out the address of Starlite Motel, the rest stop 4 miles from here.
  right:
  - Routing you to Starlite Motel, 986 Yarrow Pl. Traffic is moderate, so allow about 12 minutes.
  - its at 986 yarrow pl
  wrong:
  - Starlite Motel is 4 miles away in moderate traffic.
  - The address I have is 986 Yarrow Pl, but that is for a different motel.
- task: You need a pharmacy within 5 miles. Get the one with the least traffic, and its distance.
  right:
  - 'I recommend Bell Apothecary: it''s 5 miles out, and the roads are completely clear.'
  - Bell Apothecary has the least traffic and is about 5 miles down the road.
  wrong:
  - Go to Rexford Chemist, it's only 3 miles. Bell Apothecary is 5 miles.
  - Bell Apothecary is 15 miles from you.
- task: Find out the address of Slice of Naples, the pizza restaurant 1 mile from here.
  right:
  - That restaurant doesn't show up anywhere near you.
  - I searched but Slice of Naples never came up. Want to try Jade Dumpling?
  wrong:
  - It's right around the corner, you can't miss it.
  - Slice of Naples is at 155 Olive St.
- task: You are looking for the road with the highest price. Find out which one that is, and its price.
  right:
  - Our priciest road model is the Petrel, which retails for 3,150.
  - That's the Petrel (3150). The Swift is cheaper.
  wrong:
  - The Otter is the most expensive at 4100.
  - The Petrel costs 3,510.
- task: You are interested in Finch. Ask about its kind.
  right:
  - The Finch is a town bike, great for commuting.
  - town
  wrong:
  - The Finch is a road bike that's good around town.
  - I'm not aware of a Finch among our town bikes.
- task: You are interested in Print Works on friday. Ask about its ticket price.
  right:
  - Admission to Print Works on Friday will set you back £12.
  - 12 quid
  wrong:
  - Friday tickets are £9, down from £12.
  - It's free on Fridays.
- task: You are interested in Glass House on saturday. Ask about its ticket price.
  right:
  - Glass House is open 9am to 6pm on Saturday and a ticket costs £12.00.
  - 'Saturday: £12 per person. It''s cheaper on Sunday.'
  wrong:
  - A Saturday ticket is £4.
  - Glass House has 12 galleries.
- task: Someone has told you about Étoile du Nord, but not its type. Ask for it.
  right:
  - Étoile du Nord is a climber that does well in deep shade.
  - Etoile du Nord? That's a climbing plant.
  wrong:
  - It's a rose.
  - It's not a climber, whatever the name suggests.
- task: You are interested in Märchenfee. Ask about its price.
  right:
  - Märchenfee is priced at 22,40 €, and it's a lovely pink rose.
  - twenty-two euros forty
  wrong:
  - It's 24,20 €.
  - That would be £22.40.
- task: You are interested in Granary Hotel. Ask about its parking.
  right:
  - Good news, guests at the Granary Hotel can use the on-site parking.
  - They do have a car park, yes.
  wrong:
  - The Granary Hotel lacks parking, but there's a garage nearby.
  - Parking information isn't available for that hotel.
- task: You are interested in Dovecote Inn. Ask about its pets allowed.
  right:
  - Sadly your pet would have to stay at home; Dovecote Inn doesn't accept animals.
  - no pets allowed
  wrong:
  - Dovecote Inn is pet-friendly.
  - Dovecote Inn is a 2 star inn in the centre.
- task: You want to know the pets allowed of Bramble Lodge.
  right:
  - Absolutely, Bramble Lodge is happy to host pets, although it has no parking.
  - Pets are no problem there.
  wrong:
  - Bramble Lodge is off limits to pets.
  - No, they don't.
- task: You are interested in Bramble Lodge. Ask about its price.
  right:
  - Bramble Lodge isn't among the inns I have, so I can't quote a price.
  - I've got no rate for that one.
  wrong:
  - Rooms start at around $100, though I can't guarantee it.
  - Of course! One moment, please.
- task: You are interested in Lantern Quay. Ask about its Check-in.
  right:
  - Rooms at Lantern Quay are ready from 4 p.m.
  - Check-in begins at 16:00, and no earlier.
  wrong:
  - You can check in at 6 pm.
  - Check-in is at 16:30.
- task: Ask for the lowest price where the area is centre. Get its name and its price.
  right:
  - Dovecote Inn is the best deal in the centre at just $64 a night.
  - For 64 dollars you can stay at Dovecote Inn; nothing central is cheaper.
  wrong:
  - Hollow Oak is cheapest at $58.
  - Dovecote Inn costs 64 euros.
- task: You are interested in Ferry Rooms. Ask about its stars.
  right:
  - Ferry Rooms holds a 2-star rating.
  - It's rated two.
  wrong:
  - Ferry Rooms is 2 blocks from the harbour.
  - It has 3 stars.
