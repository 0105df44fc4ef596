// What Tyndall's own include files share. Names that start with Tyndall_ are private, and may change.

#macro Tyndall_Number(Value)
  #local Places = (Value = 0 ? 0 : max(0, 4 - floor(log(abs(Value)))));
  #local Text = str(Value, 0, Places);
  #while (Places > 0 & substr(Text, strlen(Text), 1) = "0")
    #local Places = Places - 1;
    #local Text = str(Value, 0, Places);
  #end
  Text
#end

#macro Tyndall_Refuse(Name, Value, Wanted)
  #error concat(Name, " is ", Tyndall_Number(Value), ", but must be ", Wanted)
#end

#macro Tyndall_Not_Negative(Name, Value)
  #if (!(Value >= 0)) Tyndall_Refuse(Name, Value, "0 or more") #end
#end

// A float, a vector or a colour as a vector of three.
#macro Tyndall_Triple(Value)
  #local Wide = Value + <0, 0, 0>;
  <Wide.x, Wide.y, Wide.z>
#end

#macro Tyndall_Each_Not_Negative(Name, Value)
  #local Parts = Tyndall_Triple(Value);
  Tyndall_Not_Negative(Name, min(Parts.x, Parts.y, Parts.z))
#end
